// Logarithms of scalars and vectors, without tables.
#pragma once

#include <numbers>

#include "simd/convert.h"
#include "simd/math/polynomial.h"

namespace oplane::simd {

// P in log((1 + s) / (1 - s)) = 2 s + s^3 P(s^2), for |s| <= 1/5. From scripts/fit_polynomials.py.
template <class T>
inline constexpr std::array kLogTail = {
    0.6666666666666666,  0.400000000000078,   0.2857142856733919, 0.22222223037807243,
    0.18181738454723026, 0.15388834677801916, 0.1321036048513262, 0.13604015707124079};
template <>
inline constexpr std::array kLogTail<float> = {0.66666716F, 0.39979017F, 0.29955605F};

// A float's exponent is converted where it lies, which saves a shift.
template <class T>
inline constexpr T kExponentUnit = sizeof(T) == 4 ? 1 << 23 : 1;

// A logarithm's argument as 2^k (1 + f), with 1 + f in [3/4, 3/2).
template <class V>
struct ReducedLog {
  V f;
  V s;        // f / (2 + f)
  V minus_k;  // Times kExponentUnit. Infinite or NaN where the logarithm is.
};

// Reduces 1 + x where `has_unit` holds, and otherwise x. That argument is finite, positive and
// normal. The rounded sum only chooses k: f comes from x, so a small x loses nothing to it.
template <Float V>
[[gnu::always_inline]] inline ReducedLog<V> reduce_normal_log(MaskOf<V> has_unit, V x) {
  using T = LaneOf<V>;
  using Bits = UnsignedOfWidth<sizeof(T)>;
  constexpr int kFractionBits = Limits<V>::digits - 1;
  constexpr Bits kFraction = (Bits{1} << kFractionBits) - 1;

  const V sum = x + keep_if(has_unit, V(1));
  // -k, in the place of the exponent.
  const auto minus_k = (std::bit_cast<Bits>(T{0.75}) + kFraction - to_bits(sum)) & ~kFraction;
  // Past the smallest exponent the bits wrap to something negative, and the term is negligible.
  const V scale = max(reinterpret<T>(std::bit_cast<Bits>(T{1}) + minus_k), 0);
  const V f = reinterpret<T>(to_bits(x) + minus_k) - (1 - keep_if(has_unit, scale));
  const V s = f / (2 + f);

  if constexpr (sizeof(T) == 4) {
    return {f, s, to_float(reinterpret<int32_t>(minus_k))};
  } else {
    constexpr T kOffset = 0x1p52 + 2048;
    const V shifted = reinterpret<T>((minus_k >> kFractionBits) ^ std::bit_cast<Bits>(kOffset));
    return {f, s, shifted - kOffset};
  }
}

template <Float V>
[[gnu::always_inline]] inline MaskOf<V> is_not_positive_normal(V x) {
  // One more in the exponent overflows for infinity and NaN, and leaves a negative number negative
  // or wraps it to less than any normal one.
  using Signed = LaneOf<decltype(to_signed_bits(x))>;
  constexpr Signed kOneExponent = Signed{1} << (Limits<V>::digits - 1);
  return wrapping_add(to_signed_bits(x), kOneExponent) < 2 * kOneExponent;
}

// The first half of log, for any x. finish_log is the second.
template <Float V>
[[gnu::always_inline]] inline ReducedLog<V> reduce_log(V x) {
  using T = LaneOf<V>;
  V correction{};
  if (any(is_not_positive_normal(x))) [[unlikely]] {
    const auto tiny = x < Limits<V>::min();
    const auto regular = x > 0 && x < Limits<V>::infinity();
    // Zero gives -inf, and anything less 0 * inf. Infinity and NaN give themselves.
    const V negated = keep_if(!(x < 0), x - 1) * -Limits<V>::infinity();
    correction = select(regular, keep_if(tiny, V(64 * kExponentUnit<T>)), negated);
    x = select(regular, select(tiny, x * T{0x1p64}, x), T{1});
  }
  auto reduced = reduce_normal_log(MaskOf<V>{}, x);
  reduced.minus_k += correction;
  return reduced;
}

// log(1 + f) = 2 s + s^3 P(s^2), and 2 s = f - s f. The order of the sums keeps -0. `nudge`, if
// given, is a tiny term to add before the large ones round it away.
template <Float V, std::same_as<V>... Nudge>
[[gnu::always_inline]] inline V log_of_fraction(const ReducedLog<V>& reduced, Nudge... nudge) {
  const V square = reduced.s * reduced.s;
  const V tail = sizeof(LaneOf<V>) == 4 ? polynomial(square, kLogTail<LaneOf<V>>)
                                        : polynomial_in_pairs(square, kLogTail<LaneOf<V>>);
  const V rest = subtract_product(reduced.f, square, tail);
  if constexpr (sizeof...(nudge) == 0) return subtract_product(reduced.f, reduced.s, rest);
  return reduced.f - ((reduced.s * rest) - ... - nudge);
}

template <Float V, std::same_as<V>... Nudge>
[[gnu::always_inline]] inline V finish_log(const ReducedLog<V>& reduced, Nudge... nudge) {
  using T = LaneOf<V>;
  constexpr T kLn2PerUnit = std::numbers::ln2_v<T> / kExponentUnit<T>;
  return subtract_product(log_of_fraction(reduced, nudge...), reduced.minus_k, kLn2PerUnit);
}

template <Float V>
[[gnu::always_inline]] inline V finish_log2(const ReducedLog<V>& reduced) {
  using T = LaneOf<V>;
  return log_of_fraction(reduced) * std::numbers::log2e_v<T> -
         reduced.minus_k * (1 / kExponentUnit<T>);
}

// Only the last sum rounds much, so a power of ten gives a whole number.
template <Float V>
[[gnu::always_inline]] inline V finish_log10(const ReducedLog<V>& reduced) {
  using T = LaneOf<V>;
  // log10(2) in two positive parts, the first short enough for an exact product.
  constexpr T kHigh = 0x1.344p-2;
  constexpr auto kLow = static_cast<T>(0x1.3509f79fef312p-18);
  const V small = log_of_fraction(reduced) * std::numbers::log10e_v<T> -
                  reduced.minus_k * (kLow / kExponentUnit<T>);
  return small - reduced.minus_k * (kHigh / kExponentUnit<T>);
}

template <Float V>
inline V log(V x) {
  return finish_log(reduce_log(x));
}

}  // namespace oplane::simd
