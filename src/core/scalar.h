#pragma once

#include <concepts>
#include <cstddef>
#include <cstdint>
#include <string>

#include "core/dtype.h"

namespace oplane {

// A host value that promotes as a Python scalar does. It is held exactly, as a bool, an int64,
// a uint64 (only above the int64 range), a float64 or a complex128.
class Scalar {
 public:
  // NOLINTBEGIN(google-explicit-constructor)
  Scalar(double real) : dtype_(DType::kFloat64), parts_{real, 0} {}
  template <std::integral T>
  Scalar(T value) : dtype_(DType::kInt64), integer_(static_cast<int64_t>(value)) {
    if constexpr (std::same_as<T, bool>) {
      dtype_ = DType::kBool;
    } else if (std::unsigned_integral<T> && integer_ < 0) {
      dtype_ = DType::kUInt64;
    }
  }
  // NOLINTEND(google-explicit-constructor)
  Scalar(double real, double imag) : dtype_(DType::kComplex128), parts_{real, imag} {}

  // The dtype that `bytes` holds.
  DType dtype() const { return dtype_; }
  const std::byte* bytes() const { return reinterpret_cast<const std::byte*>(&parts_); }

  Category category() const { return category_of(dtype_); }
  bool is_integral() const { return category() <= Category::kInteger; }

  // For an integral scalar. A value above the int64 range wraps.
  int64_t integer() const { return integer_; }
  double real() const;
  double imag() const { return is_integral() ? 0 : parts_[1]; }
  bool equals(double value) const { return real() == value && imag() == 0; }

  // False for a number outside the range of an integer dtype, and for NaN there.
  bool fits(DType dtype) const;

  std::string to_string() const;

 private:
  DType dtype_;
  union {
    int64_t integer_;
    double parts_[2];
  };
};

}  // namespace oplane
