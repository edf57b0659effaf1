// Binary floating-point formats from their definition, sharing no code with the kernels.
#pragma once

#include <algorithm>
#include <cmath>
#include <limits>

#include "core/dtype.h"

namespace oplane::test {

struct FloatFormat {
  int digits;        // With the implicit one.
  int max_exponent;  // Also the bias.

  constexpr int min_exponent() const { return 1 - max_exponent; }

  // The power of two that is one unit in the last place at `x`, which is finite.
  template <class Wide>
  int ulp_exponent(Wide x) const {
    return (x == 0 ? min_exponent() : std::max(std::ilogb(x), min_exponent())) - (digits - 1);
  }

  // To nearest, ties to even.
  template <class Wide>
  Wide round(Wide x) const {
    if (!std::isfinite(x) || x == 0) return x;
    const int ulp = ulp_exponent(x);
    const Wide nearest = std::ldexp(std::rint(std::ldexp(x, -ulp)), ulp);
    if (nearest == 0 || std::ilogb(nearest) <= max_exponent) return nearest;
    return std::copysign(std::numeric_limits<Wide>::infinity(), x);
  }

  // In units in the last place at `exact`. A wrong NaN, infinity or sign of zero is infinitely far.
  template <class Wide>
  double ulp_error(Wide got, Wide exact) const {
    constexpr double kWrong = std::numeric_limits<double>::infinity();
    if (std::isnan(exact) || std::isnan(got))
      return std::isnan(exact) && std::isnan(got) ? 0 : kWrong;
    if (std::isinf(exact) || std::isinf(got)) return got == round(exact) ? 0 : kWrong;
    if (got == 0 && exact == 0) return std::signbit(got) == std::signbit(exact) ? 0 : kWrong;
    return static_cast<double>(std::ldexp(std::abs(got - exact), -ulp_exponent(exact)));
  }
};

// Of a float dtype, or of a complex dtype's parts.
constexpr FloatFormat format_of(DType dtype) {
  switch (real_of(dtype)) {
    case DType::kFloat16:
      return {11, 15};
    case DType::kBFloat16:
      return {8, 127};
    case DType::kFloat32:
      return {24, 127};
    default:
      return {53, 1023};
  }
}

}  // namespace oplane::test
