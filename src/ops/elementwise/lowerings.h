// The lowerings that the records in operators.cpp name.
#pragma once

#include "lowering/family.h"

namespace oplane::ops {

// arithmetic.cpp
Lowering add_or_sub, addcmul, addcdiv, extreme_number, heaviside, square, reciprocal, rsqrt, sign,
    relu, clamp, nan_to_num;

// division.cpp
Lowering lower_division, div;

// rounding.cpp
Lowering round;

// exponential.cpp
Lowering pow;

// trigonometric.cpp
Lowering polar, deg2rad, rad2deg;

// special.cpp
Lowering gelu, sinc, logit, erfinv, digamma, xlogy;

// digits.cpp
Lowering gcd, lcm, nextafter, ldexp, frexp;

// comparison.cpp
Lowering swapped, isclose, in_any_part, in_every_part, signbit, where, masked_fill, isposinf,
    isneginf;

// complex.cpp
Lowering complex, real, imag, view_as_real, view_as_complex;

}  // namespace oplane::ops
