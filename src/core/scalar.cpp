#include "core/scalar.h"

#include <cmath>

#include "core/format.h"

namespace oplane {

double Scalar::real() const {
  if (dtype_ == DType::kUInt64) return static_cast<double>(static_cast<uint64_t>(integer_));
  return is_integral() ? static_cast<double>(integer_) : parts_[0];
}

bool Scalar::fits(DType dtype) const {
  if (category_of(dtype) != Category::kInteger) return true;
  const bool is_signed = kSigned.contains(dtype);
  const uint64_t highest = UINT64_MAX >> (64 - 8 * width_of(dtype) + (is_signed ? 1 : 0));
  if (!is_integral()) {
    const double limit = static_cast<double>(highest) + 1;
    const double whole = std::trunc(real());
    return whole < limit && whole >= (is_signed ? -limit : 0);
  }
  const auto bits = static_cast<uint64_t>(integer_);
  const bool negative = dtype_ == DType::kInt64 && integer_ < 0;
  return negative ? is_signed && ~bits <= highest : bits <= highest;
}

std::string Scalar::to_string() const {
  switch (dtype_) {
    case DType::kBool:
      return integer_ != 0 ? "true" : "false";
    case DType::kInt64:
      return format("{}", integer_);
    case DType::kUInt64:
      return format("{}", static_cast<uint64_t>(integer_));
    case DType::kFloat64:
      return format("{}", real());
    default:
      return format("{re: {}, im: {}}", real(), imag());
  }
}

}  // namespace oplane
