#pragma once

#include <numbers>

#include "simd/complex.h"
#include "simd/convert.h"
#include "simd/math/exact.h"
#include "simd/math/phase.h"
#include "simd/math/polynomial.h"

namespace oplane::simd {

// P in log((1 + s) / (1 - s)) = 2 s + s^3 P(s^2), for |s| <= 1/5. From scripts/fit_log1p.py.
template <class T>
inline constexpr std::array kLogTail = {
    0.6666666666666666,  0.400000000000078,   0.2857142856733919, 0.22222223037807243,
    0.18181738454723026, 0.15388834677801916, 0.1321036048513262, 0.13604015707124079};
template <>
inline constexpr std::array kLogTail<float> = {0.66666716F, 0.39979017F, 0.29955605F};

// A logarithm's argument as 2^k (1 + f), with 1 + f in [3/4, 3/2).
template <class V>
struct ReducedLog {
  V f;
  V s;  // f / (2 + f)
  V minus_k_ln2;
};

// Reduces 1 + x where `has_unit` holds, and otherwise x. That argument is finite, positive and
// normal. The rounded sum only chooses k: f comes from x, so a small x loses nothing to it.
template <Float V>
[[gnu::always_inline]] inline ReducedLog<V> reduce_log(MaskOf<V> has_unit, V x) {
  using T = LaneOf<V>;
  using Bits = UnsignedOfWidth<sizeof(T)>;
  constexpr int kFractionBits = Limits<V>::digits - 1;
  constexpr Bits kFraction = (Bits{1} << kFractionBits) - 1;
  constexpr T kLn2 = std::numbers::ln2_v<T>;

  const V sum = x + keep_if(has_unit, V(1));
  // -k, in the place of the exponent.
  const auto minus_k = (std::bit_cast<Bits>(T{0.75}) + kFraction - to_bits(sum)) & ~kFraction;
  // Past the smallest exponent the bits wrap to something negative, and the term is negligible.
  const V scale = max(reinterpret<T>(std::bit_cast<Bits>(T{1}) + minus_k), 0);
  const V f = reinterpret<T>(to_bits(x) + minus_k) - (1 - keep_if(has_unit, scale));
  const V s = f / (2 + f);

  if constexpr (sizeof(T) == 4) {
    return {f, s, to_float(reinterpret<int32_t>(minus_k)) * (kLn2 / (1 << kFractionBits))};
  } else {
    constexpr T kOffset = 0x1p52 + 2048;
    const V shifted = reinterpret<T>((minus_k >> kFractionBits) ^ std::bit_cast<Bits>(kOffset));
    return {f, s, (shifted - kOffset) * kLn2};
  }
}

// log(1 + f) = 2 s + s^3 P(s^2), and 2 s = f - s f. The order of the sums keeps -0. `nudge`, if
// given, is a tiny term to add before the large ones round it away.
template <Float V, std::same_as<V>... Nudge>
[[gnu::always_inline]] inline V finish_log(const ReducedLog<V>& reduced, Nudge... nudge) {
  const auto [f, s, minus_k_ln2] = reduced;
  const V square = s * s;
  const V tail = sizeof(LaneOf<V>) == 4 ? polynomial(square, kLogTail<LaneOf<V>>)
                                        : polynomial_in_pairs(square, kLogTail<LaneOf<V>>);
  return (f - ((s * (f - square * tail)) - ... - nudge)) - minus_k_ln2;
}

// The first half of log1p, for any x. finish_log is the second.
template <class T>
[[gnu::always_inline]] inline ReducedLog<Vec<T>> reduce_log1p(Vec<T> x) {
  const auto reduced = reduce_log(!Mask<sizeof(T)>{}, x);
  // One more in the exponent overflows for infinity and NaN, and leaves a negative sum negative.
  constexpr auto kOneExponent = int64_t{1} << (Limits<T>::digits - 1);
  const auto special = to_signed_bits(x + 1) + kOneExponent < kOneExponent + 1;
  if (!any(special)) [[likely]] {
    return reduced;
  }
  // -1 gives -inf, and anything less 0 * inf. Infinity and NaN give themselves.
  const Vec<T> negated = keep_if(!(x < -1), x) * -Limits<T>::infinity();
  return {keep_if(!special, reduced.f), keep_if(!special, reduced.s),
          select(special, negated, reduced.minus_k_ln2)};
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
  const auto most = exact_sum(large.rounded, small.rounded);
  const auto excess =
      exact_sum(most.rounded, most.error + (large.error + (small.error + errors.error)));

  // Close to -1 the excess has lost what matters, but there 1 + re is exact.
  const V across = 1 + z.re;
  const V norm = across * across + im2.rounded;
  const auto far = norm > LaneOf<V>{1} / 64;
  const auto reduced = reduce_log(far, select(far, excess.rounded, norm));
  return finish_log(reduced, keep_if(far, excess.error / norm)) * LaneOf<V>{0.5};
}

// arg(1 + z), on the same condition.
template <Float V>
V phase_of_one_plus(Complex<V> z) {
  const auto across = exact_sum(V(1), z.re);
  const V norm = across.rounded * across.rounded + z.im * z.im;
  return phase<V>({across.rounded, z.im}, across.error * (-abs(z.im) / norm));
}

}  // namespace oplane::simd
