#include "core/view.h"

#include <algorithm>
#include <cmath>
#include <cstdlib>

#include "core/error.h"

namespace oplane {
namespace {

[[noreturn]] void refuse_late_size(size_t dim) {
  fail(Status::kInvalidArgument,
       "the size of dimension {} is known only when the plan runs; return the tensor from the plan "
       "and do this afterwards",
       dim);
}

// The dimension of `to` that a reshape turns the late dimension into.
size_t late_dim_after_reshape(const View& view, const Dims& to) {
  const size_t dim = view.late.dim;
  for (size_t i = 0; i < to.size(); ++i) {
    if (to[i] == view.shape[dim] && to.product(0, i) == view.shape.product(0, dim)) return i;
  }
  refuse_late_size(dim);
}

}  // namespace

ByteRange ByteRange::united(ByteRange other) const {
  if (empty()) return other;
  if (other.empty()) return *this;
  return {std::min(begin, other.begin), std::max(end, other.end)};
}

View View::dense(DType dtype, const Dims& shape, BufferId buffer, Late late) {
  check_shape(shape);
  View view{dtype, shape, shape, 0, buffer, late};
  int64_t stride = 1;
  for (size_t dim = shape.size(); dim-- > 0;) {
    view.strides[dim] = stride;
    stride *= std::max<int64_t>(shape[dim], 1);
  }
  return view;
}

View View::strided(DType dtype, const Dims& shape, const Dims& strides, int64_t offset,
                   int64_t capacity) {
  View view = dense(dtype, shape);
  if (strides.size() != shape.size()) {
    fail(Status::kInvalidArgument, "'strides' is {}; expected one per dimension of shape {}",
         strides, shape);
  }
  // In doubles, which cannot overflow and are exact wherever the answer is close.
  const int64_t room = capacity / view.width();
  auto lowest = static_cast<double>(offset);
  double highest = view.empty() ? lowest - 1 : lowest;
  for (size_t dim = 0; dim < shape.size(); ++dim) {
    const auto stride = static_cast<double>(strides[dim]);
    if (std::abs(stride) > static_cast<double>(kMaxElements)) {
      fail(Status::kInvalidArgument, "'strides' is {}; expected magnitudes of at most {}", strides,
           kMaxElements);
    }
    if (view.empty()) continue;
    (stride < 0 ? lowest : highest) += stride * static_cast<double>(shape[dim] - 1);
  }
  if (lowest < 0 || highest >= static_cast<double>(room)) {
    fail(Status::kIndexOutOfRange,
         "shape {}, strides {} and offset {} reach elements {} to {}; the storage has {}", shape,
         strides, offset, lowest, highest, room);
  }
  view.strides = strides;
  view.offset = offset * view.width();
  return view;
}

bool View::is_contiguous() const {
  int64_t expected = 1;
  for (size_t dim = rank(); dim-- > 0;) {
    if (shape[dim] != 1 && strides[dim] != expected) return empty();
    expected *= shape[dim];
  }
  return true;
}

Dims View::outermost_first() const {
  const auto depth = [&](int64_t index) {
    const auto dim = static_cast<size_t>(index);
    if (dim == late.dim) return INT64_MAX;
    const bool stands_still = shape[dim] == 1 || strides[dim] == 0;
    return stands_still ? INT64_MAX - 1 : std::abs(strides[dim]);
  };
  Dims order;
  for (const int64_t dim : Dims::ascending(rank())) {
    size_t position = order.size();
    while (position > 0 && depth(order[position - 1]) < depth(dim)) --position;
    order.insert(position, dim);
  }
  return order;
}

ByteRange View::span() const {
  if (empty()) return {offset, offset};
  ByteRange range{offset, offset + width()};
  for (size_t dim = 0; dim < rank(); ++dim) {
    (strides[dim] < 0 ? range.begin : range.end) += strides[dim] * (shape[dim] - 1) * width();
  }
  return range;
}

View View::unexpanded() const {
  View view = *this;
  for (size_t dim = 0; dim < rank(); ++dim) {
    if (strides[dim] == 0 && dim != late.dim) view.shape[dim] = std::min<int64_t>(shape[dim], 1);
  }
  return view;
}

View View::permute(const Dims& order) const {
  View view = *this;
  for (size_t dim = 0; dim < rank(); ++dim) {
    const auto source = static_cast<size_t>(order[dim]);
    view.shape[dim] = shape[source];
    view.strides[dim] = strides[source];
    if (source == late.dim) view.late.dim = dim;
  }
  return view;
}

View View::transpose(size_t a, size_t b) const {
  Dims order = Dims::ascending(rank());
  std::swap(order[a], order[b]);
  return permute(order);
}

View View::move_dim(size_t from, size_t to) const {
  if (from == to) return *this;
  Dims order = Dims::ascending(rank());
  order.erase(from);
  order.insert(to, static_cast<int64_t>(from));
  return permute(order);
}

View View::narrow(size_t dim, int64_t start, int64_t count, int64_t step) const {
  require_known_size(dim);
  View view = *this;
  view.shape[dim] = count;
  if (!view.empty()) view.offset += start * strides[dim] * width();
  if (count > 1) view.strides[dim] *= step;
  return view;
}

View View::select(size_t dim, int64_t index) const {
  View view = narrow(dim, index, 1);
  view.shape.erase(dim);
  view.strides.erase(dim);
  if (late && late.dim > dim) --view.late.dim;
  return view;
}

View View::flip(size_t dim) const { return narrow(dim, shape[dim] - 1, shape[dim], -1); }

View View::unsqueeze(size_t dim) const {
  View view = *this;
  view.shape.insert(dim, 1);
  view.strides.insert(dim, dim < rank() ? strides[dim] * shape[dim] : 1);
  if (late && late.dim >= dim) ++view.late.dim;
  return view;
}

View View::unfold(size_t dim, int64_t window, int64_t step) const {
  View view = narrow(dim, 0, (shape[dim] - window) / step + 1, step);
  view.shape.push_back(window);
  view.strides.push_back(strides[dim]);
  check_shape(view.shape);
  return view;
}

View View::expand(const Dims& to) const {
  check_shape(to);
  View view = *this;
  while (view.rank() < to.size()) {
    view = view.unsqueeze(0);
    view.strides[0] = 0;
  }
  for (size_t dim = 0; dim < view.rank(); ++dim) {
    if (view.rank() > to.size() || (view.shape[dim] != to[dim] && view.shape[dim] != 1)) {
      fail(Status::kShapeMismatch,
           "shape {} does not broadcast to {}; expected trailing sizes that are equal or 1", shape,
           to);
    }
    if (view.shape[dim] == to[dim]) continue;
    view.require_known_size(dim);
    view.shape[dim] = to[dim];
    view.strides[dim] = 0;
  }
  return view;
}

std::optional<View> View::reshape(const Dims& to) const {
  View view = dense(dtype, to, buffer, late);
  view.offset = offset;
  if (late) view.late.dim = late_dim_after_reshape(*this, to);
  if (is_contiguous()) return view;

  // From the inside out, each new dimension is carved from a run of evenly spaced elements.
  size_t next = rank();
  int64_t run = 1;
  int64_t stride = 1;
  for (size_t dim = to.size(); dim-- > 0;) {
    while (run % to[dim] != 0) {
      --next;
      if (shape[next] == 1) continue;
      if (run == 1) stride = strides[next];
      if (strides[next] != stride * run) return std::nullopt;
      run *= shape[next];
    }
    view.strides[dim] = stride;
    stride *= to[dim];
    run /= to[dim];
  }
  return view;
}

void View::require_known_size(size_t dim) const {
  if (dim == late.dim) refuse_late_size(dim);
}

}  // namespace oplane
