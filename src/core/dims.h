#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <initializer_list>

namespace oplane {

inline constexpr size_t kMaxRank = 8;

// Every element has a position that fits a 32-bit size_t, in expanded views too.
inline constexpr int64_t kMaxElements = 0xFFFFFFFF;

// One integer per dimension: a shape, strides, or a list of dimensions.
// Growing past kMaxRank is an Error.
class Dims {
 public:
  constexpr Dims() = default;
  Dims(std::initializer_list<int64_t> values);
  static Dims filled(size_t rank, int64_t value);
  // 0, 1, ..., rank - 1.
  static Dims ascending(size_t rank);

  size_t size() const { return size_; }
  bool empty() const { return size_ == 0; }
  int64_t* begin() { return values_.data(); }
  int64_t* end() { return begin() + size_; }
  const int64_t* begin() const { return values_.data(); }
  const int64_t* end() const { return begin() + size_; }
  int64_t& operator[](size_t i) { return values_[i]; }
  int64_t operator[](size_t i) const { return values_[i]; }
  int64_t& back() { return values_[size_ - 1]; }
  int64_t back() const { return values_[size_ - 1]; }

  void push_back(int64_t value) { insert(size_, value); }
  void insert(size_t position, int64_t value);
  void erase(size_t position);

  bool contains(int64_t value) const;
  // Of the values in [first, last); unchecked, so for shapes that passed `check_shape`.
  int64_t product(size_t first = 0, size_t last = kMaxRank) const;
  bool operator==(const Dims& other) const;

 private:
  std::array<int64_t, kMaxRank> values_{};
  size_t size_ = 0;
};

// Refuses negative sizes and more than kMaxElements elements.
void check_shape(const Dims& shape);

bool can_broadcast(const Dims& a, const Dims& b);
// Refuses shapes that cannot, without naming their arguments.
Dims broadcast_shapes(const Dims& a, const Dims& b);

// Resolves a dimension that may count from the end. As in PyTorch, rank 0 accepts 0 and -1.
size_t wrap_dim(int64_t dim, size_t rank, const char* name = "dim");

// The same for a list, in which no dimension may appear twice.
Dims wrap_dims(const Dims& dims, size_t rank, const char* name = "dim");

template <class T>
constexpr T divide_up(T value, T divisor) {
  return value / divisor + (value % divisor != 0 ? 1 : 0);
}

template <class T>
constexpr T round_up(T value, T multiple) {
  return divide_up(value, multiple) * multiple;
}

}  // namespace oplane
