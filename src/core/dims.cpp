#include "core/dims.h"

#include <algorithm>

#include "core/error.h"

namespace oplane {

Dims::Dims(std::initializer_list<int64_t> values) {
  for (const int64_t value : values) push_back(value);
}

Dims Dims::filled(size_t rank, int64_t value) {
  Dims dims;
  while (dims.size() < rank) dims.push_back(value);
  return dims;
}

Dims Dims::ascending(size_t rank) {
  Dims dims;
  while (dims.size() < rank) dims.push_back(static_cast<int64_t>(dims.size()));
  return dims;
}

void Dims::insert(size_t position, int64_t value) {
  if (size_ == kMaxRank) {
    fail(Status::kInvalidArgument, "got more than {} dimensions; expected a rank of at most {}",
         kMaxRank, kMaxRank);
  }
  for (size_t i = size_++; i > position; --i) values_[i] = values_[i - 1];
  values_[position] = value;
}

void Dims::erase(size_t position) {
  for (size_t i = position + 1; i < size_; ++i) values_[i - 1] = values_[i];
  --size_;
}

bool Dims::contains(int64_t value) const { return std::find(begin(), end(), value) != end(); }

int64_t Dims::product(size_t first, size_t last) const {
  int64_t product = 1;
  for (size_t i = first; i < std::min(last, size_); ++i) product *= values_[i];
  return product;
}

bool Dims::operator==(const Dims& other) const {
  // Every run of a plan compares shapes, and std::equal would do so a byte at a time.
  if (size_ != other.size_) return false;
  size_t same = 0;
  while (same < size_ && values_[same] == other.values_[same]) ++same;
  return same == size_;
}

void check_shape(const Dims& shape) {
  int64_t room = kMaxElements;
  for (const int64_t size : shape) {
    if (size < 0) {
      fail(Status::kInvalidArgument, "shape {} has a negative size; expected sizes of 0 or more",
           shape);
    }
    room /= std::max<int64_t>(size, 1);
  }
  if (room == 0) {
    fail(Status::kOutOfMemory, "shape {} is too large; expected at most {} elements", shape,
         kMaxElements);
  }
}

bool can_broadcast(const Dims& a, const Dims& b) {
  for (size_t back = 1; back <= std::min(a.size(), b.size()); ++back) {
    const int64_t first = a[a.size() - back];
    const int64_t second = b[b.size() - back];
    if (first != second && first != 1 && second != 1) return false;
  }
  return true;
}

Dims broadcast_shapes(const Dims& a, const Dims& b) {
  if (!can_broadcast(a, b)) {
    fail(Status::kShapeMismatch,
         "shapes {} and {} do not broadcast; expected trailing sizes that are equal or 1", a, b);
  }
  const Dims& shorter = a.size() < b.size() ? a : b;
  Dims shape = a.size() < b.size() ? b : a;
  int64_t* size = shape.end() - shorter.size();
  for (const int64_t other : shorter) {
    if (*size == 1) *size = other;
    ++size;
  }
  check_shape(shape);
  return shape;
}

size_t wrap_dim(int64_t dim, size_t rank, const char* name) {
  const auto count = static_cast<int64_t>(std::max<size_t>(rank, 1));
  if (dim < -count || dim >= count) {
    fail(Status::kIndexOutOfRange, "'{}' is {}; expected {} to {}", name, dim, -count, count - 1);
  }
  return static_cast<size_t>(dim < 0 ? dim + count : dim);
}

Dims wrap_dims(const Dims& dims, size_t rank, const char* name) {
  Dims wrapped;
  for (const int64_t dim : dims) {
    const auto index = static_cast<int64_t>(wrap_dim(dim, rank, name));
    if (wrapped.contains(index)) {
      fail(Status::kInvalidArgument, "dims {} name dimension {} twice; expected each at most once",
           dims, index);
    }
    wrapped.push_back(index);
  }
  return wrapped;
}

}  // namespace oplane
