// x^y as exp(y log |x|). The product magnifies the logarithm's error up to 745 times, so floats go
// through doubles, and doubles through pairs of them. A power that can be represented is exact.
#pragma once

#include "simd/math/exp.h"
#include "simd/math/log.h"

namespace oplane::simd {

// These three are from scripts/fit_polynomials.py.
// P in 2^r = 1 + r P(r), and in log2((1 + s) / (1 - s)) = s P(s^2), good enough for a float power.
inline constexpr std::array kShortExp2 = {0.6931471880262288,    0.24022650760568126,
                                          0.05550357114219078,   0.009618082557277852,
                                          0.0013390863364671234, 0.0001545316294512069};
inline constexpr std::array kShortLog2 = {2.88539008183509, 0.9617966225204624, 0.5770922466072469,
                                          0.41121029218967053, 0.3483427456720679};
// P in log((1 + s) / (1 - s)) = 2 s + 2/3 s^3 + s^5 P(s^2).
inline constexpr std::array kLongLogTail = {0.4,
                                            0.28571428571428487,
                                            0.22222222222277693,
                                            0.18181818167611727,
                                            0.15384617204644563,
                                            0.13333202618005552,
                                            0.11770202112410096,
                                            0.10392504914296141,
                                            0.1125222818677069};

// x^y as factor exp(y logarithm), with C99's special cases settled.
template <class V>
struct PowOperands {
  ReducedLog<V> logarithm;
  V y;       // Never infinite.
  V factor;  // 1, -1 or NaN.
};

template <Float V>
[[gnu::always_inline]] inline PowOperands<V> settle_pow(V x, V y) {
  using T = LaneOf<V>;
  // From here on every y is even, and takes any |x| but 1 to 0 or infinity.
  constexpr T kHuge = 0x1p64;
  V factor = 1;
  if (any(is_not_positive_normal(x) || !(abs(y) < kHuge))) [[unlikely]] {
    const auto is_one = y == 0 || x == 1;
    y = keep_if(!is_one, clamp_magnitude(y, kHuge));
    const auto whole = trunc(y) == y;
    const auto odd = whole && trunc(y * T{0.5}) != y * T{0.5};
    factor = select(odd, copysign(factor, x), factor);
    factor = select(x < 0 && isfinite(x) && !whole, Limits<V>::quiet_NaN(), factor);
    x = select(is_one, T{1}, abs(x));
  }
  return {reduce_log(x), y, factor};
}

struct ReducedFloatPow {
  Vec<double> log2_low;
  Vec<double> log2_high;
  Vec<float> factor;
};

[[gnu::always_inline]] inline ReducedFloatPow reduce_pow(Vec<float> x, Vec<float> y) {
  const auto operands = settle_pow(x, y);
  const Vec<float> minus_k = operands.logarithm.minus_k * (1 / kExponentUnit<float>);
  const auto log2_of_power = [&](Vec<double> (*widen)(Vec<float>)) {
    const Vec<double> f = widen(operands.logarithm.f);
    const Vec<double> s = f / (2 + f);
    return widen(operands.y) * (s * polynomial_in_pairs(s * s, kShortLog2) - widen(minus_k));
  };
  return {log2_of_power(widen_low), log2_of_power(widen_high), operands.factor};
}

[[gnu::always_inline]] inline Vec<float> finish_pow(const ReducedFloatPow& reduced) {
  const auto exp2 = [](Vec<double> x) {
    x = clamp_magnitude(x, 200);
    const auto scale = PowerOfTwo<Vec<double>>::nearest(x);
    const Vec<double> r = x - scale.exponent();
    return scale.value() * (1 + r * polynomial_in_pairs(r, kShortExp2));
  };
  return narrow(exp2(reduced.log2_low), exp2(reduced.log2_high)) * reduced.factor;
}

template <class V>
concept Double = std::is_same_v<LaneOf<V>, double>;

// x truncated to kCount significant bits.
template <int kCount, Double V>
[[gnu::always_inline]] inline V leading_bits(V x) {
  return reinterpret<double>(to_bits(x) & (~uint64_t{0} << (Limits<V>::digits - kCount)));
}

// The logarithm to about 62 bits. Cutting s short makes the series' first two terms exact.
template <Double V>
[[gnu::always_inline]] inline Exact<V> finish_long_log(const ReducedLog<V>& reduced) {
  constexpr double kTwoThirdsHigh = 0x1.555p-1;
  constexpr double kTwoThirdsLow = 0x1p-13 / 3;
  const auto [f, s, minus_k] = reduced;
  const V high = leading_bits<13>(s);
  const V f_high = leading_bits<26>(f);
  // Twice what `high` lacks of f / (2 + f), using 2 / (2 + f) = 1 - s.
  const V low = (((f - (high + high)) - high * f_high) - high * (f - f_high)) * (1 - s);

  const V square = s * s;
  const V cube = high * high * high;
  const V rest = low + (low * (square + high * (s + high)) * (1.0 / 3) + cube * kTwoThirdsLow) +
                 s * square * square * polynomial_in_pairs(square, kLongLogTail);
  const auto first = exact_ordered_sum(minus_k * -kLn2High<double>, high + high);
  const auto second = exact_ordered_sum(first.rounded, cube * kTwoThirdsHigh);
  const auto third = exact_ordered_sum(second.rounded, rest);
  return {third.rounded, (first.error + second.error) + (third.error - minus_k * kLn2Low<double>)};
}

template <class V>
struct ReducedDoublePow {
  Exact<V> logarithm;
  V y;
  V factor;
};

template <Double V>
[[gnu::always_inline]] inline ReducedDoublePow<V> reduce_pow(V x, V y) {
  const auto operands = settle_pow(x, y);
  return {finish_long_log(operands.logarithm), operands.y, operands.factor};
}

template <Double V>
[[gnu::always_inline]] inline V finish_pow(const ReducedDoublePow<V>& reduced) {
  auto product = exact_product(reduced.y, reduced.logarithm.rounded);
  product.error += reduced.y * reduced.logarithm.error;
  const auto [r, scale] = reduce_exp(product);
  const auto linear = exact_ordered_sum(V(1), r);
  const V rest = linear.error + r * r * polynomial_in_pairs(r, kExpTail<double>);
  return scale.times(linear.rounded + rest) * reduced.factor;
}

}  // namespace oplane::simd
