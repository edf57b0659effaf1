#pragma once

#include "simd/complex.h"
#include "simd/convert.h"
#include "simd/math/exact.h"
#include "simd/math/polynomial.h"

namespace oplane::simd {

// kTail is P in log((1 + s) / (1 - s)) = 2 s + s^3 P(s^2), for |s| <= 1/5, from
// scripts/fit_log1p.py. kLn2High is short enough that its product with any exponent is exact.
template <class T>
struct Log1pConstants {
  static constexpr std::array kTail = {
      0.6666666666666666,  0.400000000000078,   0.2857142856733919, 0.22222223037807243,
      0.18181738454723026, 0.15388834677801916, 0.1321036048513262, 0.13604015707124079};
  static constexpr double kLn2High = 0x1.62e42fefa38p-1;
  static constexpr double kLn2Low = 0x1.ef35793c7673p-45;
};

template <>
struct Log1pConstants<float> {
  static constexpr std::array kTail = {0.66666716F, 0.39979017F, 0.29955605F};
  static constexpr float kLn2High = 0x1.62e4p-1F;
  static constexpr float kLn2Low = 0x1.7f7d1cp-20F;
};

// log(1 + x) where `has_unit` holds, and otherwise log(x). The argument is finite, positive and
// normal.
//
// The rounded sum only chooses k, such that the argument is 2^k (1 + f) with 1 + f in [3/4, 3/2).
// f itself comes from x, so a small x loses nothing to the sum.
template <Float V>
[[gnu::always_inline]] inline V log_of_sum(MaskOf<V> has_unit, V x) {
  using T = LaneOf<V>;
  using Constants = Log1pConstants<T>;
  using Bits = UnsignedOfWidth<sizeof(T)>;
  constexpr int kFractionBits = Limits<V>::digits - 1;
  constexpr Bits kFraction = (Bits{1} << kFractionBits) - 1;

  const V sum = x + keep_if(has_unit, V(1));
  // -k, in the place of the exponent.
  const auto minus_k = (std::bit_cast<Bits>(T{0.75}) + kFraction - to_bits(sum)) & ~kFraction;
  // Past the smallest exponent the bits wrap to something negative, and the term is negligible.
  const V scale = max(reinterpret<T>(std::bit_cast<Bits>(T{1}) + minus_k), 0);
  const V f = reinterpret<T>(to_bits(x) + minus_k) - (1 - keep_if(has_unit, scale));

  V halvings;
  if constexpr (sizeof(T) == 4) {
    halvings = to_float(reinterpret<int32_t>(minus_k) >> kFractionBits);
  } else {
    constexpr Bits kOffset = std::bit_cast<Bits>(0x1p52 + 2048);
    halvings = reinterpret<T>((minus_k >> kFractionBits) ^ kOffset) - (0x1p52 + 2048);
  }

  // log(1 + f) = 2 s + s^3 P(s^2), and 2 s = f - s f. The order of the sums keeps -0.
  const V s = f / (2 + f);
  const V square = s * s;
  const V shortfall = s * (f - square * polynomial(square, Constants::kTail));
  return (f - (shortfall + halvings * Constants::kLn2Low)) - halvings * Constants::kLn2High;
}

template <class T>
[[gnu::always_inline]] inline Vec<T> log1p(Vec<T> x) {
  constexpr T kInfinity = Limits<T>::infinity();
  const Vec<T> result = log_of_sum(!Mask<sizeof(T)>{}, x);
  const auto ordinary = x > -1 && x < kInfinity;
  if (all(ordinary)) [[likely]] {
    return result;
  }
  // -1 gives -inf, and anything less 0 * inf. Infinity and NaN give themselves.
  return select(ordinary, result, select(x < -1, 0, x) * kInfinity);
}

// log |1 + z|, for |1 + z|^2 finite and normal. Accurate even where |1 + z| is close to 1.
template <Float V>
V log_modulus_of_one_plus(Complex<V> z) {
  // |1 + z|^2 - 1 = 2 re + re^2 + im^2, whose terms may cancel to their last bits.
  const auto re2 = exact_square(z.re);
  const auto im2 = exact_square(z.im);
  const auto first = exact_sum(z.re + z.re, re2.rounded);
  const auto large = exact_sum(first.rounded, im2.rounded);
  const auto errors = exact_sum(re2.error, im2.error);
  const auto small = exact_sum(first.error, errors.rounded);
  const V excess = (large.rounded + small.rounded) + (large.error + (small.error + errors.error));

  // Close to -1 the excess has lost what matters, but there 1 + re is exact.
  const V across = 1 + z.re;
  const V norm = across * across + im2.rounded;
  const auto far = norm > LaneOf<V>{0.25};
  return log_of_sum(far, select(far, excess, norm)) * LaneOf<V>{0.5};
}

}  // namespace oplane::simd
