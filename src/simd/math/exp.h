// Exponentials of scalars and vectors, without tables or branches.
#pragma once

#include <numbers>

#include "simd/math/exact.h"
#include "simd/math/polynomial.h"

namespace oplane::simd {

// P in exp(r) = 1 + r + r^2 P(r), for |r| <= ln(2) / 2. From scripts/fit_polynomials.py.
template <class T>
inline constexpr std::array kExpTail = {0.5,
                                        0.1666666666666667,
                                        0.04166666666666667,
                                        0.00833333333332612,
                                        0.0013888888888883737,
                                        0.00019841269874873975,
                                        2.480158732558584e-05,
                                        2.755725533255441e-06,
                                        2.7557273594799413e-07,
                                        2.510524515390137e-08,
                                        2.0914707069612355e-09};
template <>
inline constexpr std::array kExpTail<float> = {0.5F, 0.16666576F, 0.041666556F, 0.008363195F,
                                               0.0013926204F};

// ln 2 in two parts, the first short enough that its product with any exponent is exact.
template <class T>
inline constexpr T kLn2High = static_cast<T>(sizeof(T) == 4 ? 0x1.62e4p-1 : 0x1.62e42fefa38p-1);
template <class T>
inline constexpr T kLn2Low =
    static_cast<T>((0x1.62e42fefa39efp-1 - double{kLn2High<T>}) + 0x1.abc9e3b39803fp-56);

// Past this magnitude exp(x) is 0 or infinite, and so is x exp(x).
template <class T>
inline constexpr T kExpLimit = sizeof(T) == 4 ? 112 : 760;

// 2^n, for an integer n up to twice the exponents' range.
template <Float V>
struct PowerOfTwo {
  using T = LaneOf<V>;
  static constexpr int kFractionBits = Limits<V>::digits - 1;
  static constexpr int kBias = Limits<V>::max_exponent - 1;
  // Adding this rounds to an integer, and leaves it in the low bits with twice the bias.
  static constexpr T kShift = 3 * static_cast<T>(uint64_t{1} << (kFractionBits - 1)) + 2 * kBias;

  V shifted;

  static PowerOfTwo nearest(V n) { return {n + kShift}; }
  static PowerOfTwo nearest(V x, T factor) { return {multiply_add(x, factor, kShift)}; }
  V exponent() const { return shifted - kShift; }

  // x 2^n for any n, rounded once if x is near 1.
  V times(V x) const { return x * first_factor() * second_factor(); }
  V times_one_plus(V x) const {
    if constexpr (!kIsRelaxed) return times(1 + x);
    return multiply_add(x, first_factor(), first_factor()) * second_factor();
  }
  V first_factor() const { return reinterpret<T>(to_bits(shifted) >> 1 << kFractionBits); }
  V second_factor() const {
    return reinterpret<T>((to_bits(shifted) - (to_bits(shifted) >> 1)) << kFractionBits);
  }

  // 2^(n + lift) and 2^-n, where they are normal.
  V value(unsigned lift = 0) const {
    return reinterpret<T>((to_bits(shifted) - (kBias - lift)) << kFractionBits);
  }
  V inverse() const { return reinterpret<T>((3 * kBias - to_bits(shifted)) << kFractionBits); }
};

// An exponential as 2^n exp(r), with |r| <= ln(2) / 2.
template <class V>
struct ReducedExp {
  V r;
  PowerOfTwo<V> scale;
};

// NaN passes through.
template <Float V>
[[gnu::always_inline]] inline V clamp_magnitude(V x, LaneOf<V> limit) {
  return min(max(x, -limit), limit);
}

// For NaN or |x| <= kExpLimit.
template <Float V>
[[gnu::always_inline]] inline ReducedExp<V> reduce_bounded_exp(V x) {
  using T = LaneOf<V>;
  const auto scale = PowerOfTwo<V>::nearest(x, std::numbers::log2e_v<T>);
  const V n = scale.exponent();
  return {subtract_product(subtract_product(x, n, kLn2High<T>), n, kLn2Low<T>), scale};
}

// The first half of exp, for any x. finish_exp is the second.
template <Float V>
[[gnu::always_inline]] inline ReducedExp<V> reduce_exp(V x) {
  return reduce_bounded_exp(clamp_magnitude(x, kExpLimit<LaneOf<V>>));
}

// The same for an argument in two parts.
template <Float V>
[[gnu::always_inline]] inline ReducedExp<V> reduce_exp(const Exact<V>& x) {
  auto reduced = reduce_exp(x.rounded);
  reduced.r += keep_if(abs(x.rounded) < kExpLimit<LaneOf<V>>, x.error);
  return reduced;
}

// The same for 2^x.
template <Float V>
[[gnu::always_inline]] inline ReducedExp<V> reduce_exp2(V x) {
  using T = LaneOf<V>;
  x = clamp_magnitude(x, kExpLimit<T> * std::numbers::log2e_v<T>);
  const auto scale = PowerOfTwo<V>::nearest(x);
  return {(x - scale.exponent()) * std::numbers::ln2_v<T>, scale};
}

// exp(r) - 1 for the r of a ReducedExp.
template <Float V>
[[gnu::always_inline]] inline V expm1_near_zero(V r) {
  return multiply_add(r * r, polynomial_in_pairs(r, kExpTail<LaneOf<V>>), r);
}

template <Float V>
[[gnu::always_inline]] inline V finish_exp(const ReducedExp<V>& reduced) {
  return reduced.scale.times_one_plus(expm1_near_zero(reduced.r));
}

template <Float V>
inline V exp(V x) {
  return finish_exp(reduce_exp(x));
}

// A half-done function with the argument whose sign its result needs.
template <class V, class Reduced>
struct WithSign {
  Reduced reduced;
  V x;
};

template <class V>
using SignedExp = WithSign<V, ReducedExp<V>>;

// The limits keep 2^-n in range. Beyond them the result is -1 or infinite anyway.
template <Float V>
[[gnu::always_inline]] inline SignedExp<V> reduce_expm1(V x) {
  return {reduce_bounded_exp(min(max(x, -40), sizeof(LaneOf<V>) == 4 ? 89 : 710)), x};
}

// 2^n (exp(r) - 2^-n). For the largest n, the bits of 2^-n wrap to something negative.
template <Float V>
[[gnu::always_inline]] inline V finish_expm1(const SignedExp<V>& state) {
  const auto [r, scale] = state.reduced;
  return copysign(scale.times(expm1_near_zero(r) + (1 - max(scale.inverse(), 0))), state.x);
}

}  // namespace oplane::simd
