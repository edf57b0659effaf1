// The error function, and the tails of the normal distribution that erfc and GELU are made of.
#pragma once

#include <numbers>

#include "simd/convert.h"
#include "simd/math/exp.h"

namespace oplane::simd {

// These three are from scripts/fit_polynomials.py. P in erf(x) = x + x P(x^2), for |x| <= 1:
template <class T>
inline constexpr std::array kErfTail = {
    0.12837916709551256,     -0.37612638903183543,   0.11283791670945006,
    -0.02686617064323777,    0.0052239776071164225,  -0.0008548325975389692,
    0.00012055294904839707,  -1.492473690741966e-05, 1.6447424703317362e-06,
    -1.6208483801871705e-07, 1.3720064546777686e-08, -7.795898827002142e-10};
template <>
inline constexpr std::array kErfTail<float> = {0.12837917F,   -0.37612626F,  0.11283594F,
                                               -0.026854211F, 0.0051890872F, -0.00080168643F,
                                               7.875875e-05F};

// P in erfc(1 + t) = P(t)^4, to an absolute error, until erf rounds to 1:
template <class T>
inline constexpr std::array kErfcRoot = {
    0.6297695139034098,      -0.41548532216163075,    0.0043157217267406015,
    0.05089054942648258,     -0.004030979499734079,   -0.004930829717086205,
    0.000776794766951153,    0.0002961164013412233,   -7.34057770059236e-05,
    -9.496804575761582e-06,  3.6187585685051853e-06,  2.706458033489384e-07,
    -1.4343784952187026e-07, -5.321966084416731e-09,  1.5299063407460486e-09,
    2.5057862960120017e-09,  -1.0066322016482719e-09, 1.8172471025385468e-10,
    -1.8414331955073437e-11, 1.0257211942965478e-12,  -2.4679416628750076e-14};
template <>
inline constexpr std::array kErfcRoot<float> = {0.6297695F,    -0.4154864F,     0.004335396F,
                                                0.050758887F,  -0.0036142238F,  -0.0056291423F,
                                                0.0014166879F, -7.1761774e-06F, -2.12595e-05F};

// P in Phi(-a) = exp(P(t) - a^2 / 2) / (2 + 2 a), where t = (a - 3) / (a + 3), until it underflows:
template <class T>
inline constexpr std::array kNormalTail = {
    -0.02828467983051361,    -0.19859192958261915,    -0.053526567447795936,
    0.08359457277672039,     -0.03060396539674159,    -0.0006462221900443854,
    0.0007554158271768189,   0.002895747541199676,    -0.001234967704821656,
    -0.00034194254233950076, 3.643674750593056e-05,   0.0002239301546892661,
    -2.6056511471570432e-05, -4.297649774946841e-05,  -1.4272052228789761e-05,
    1.4333710577997394e-05,  4.865322103981156e-06,   -1.323411023947343e-06,
    -2.2408392341687434e-06, -9.777430242873867e-10,  4.5218642763468966e-07,
    1.5836379116026256e-07,  -1.1345326415409956e-07, -2.900196708332118e-08,
    2.2829876886267427e-08,  5.3306891650764206e-09,  -6.0028386733463885e-09};
template <>
inline constexpr std::array kNormalTail<float> = {
    -0.028284682F, -0.19859196F,  -0.05352628F,   0.083595715F,    -0.03060879F,  -0.00065818883F,
    0.0007820291F, 0.0029496455F, -0.0012886176F, -0.00044826398F, 5.618319e-05F, 0.00028288795F};

template <Float V>
[[gnu::always_inline]] inline V erf(V x) {
  const V a = min(abs(x), sizeof(LaneOf<V>) == 4 ? 4 : 6);
  const V inner = a + a * polynomial_in_pairs(a * a, kErfTail<LaneOf<V>>);
  const V root = polynomial_in_pairs(a - 1, kErfcRoot<LaneOf<V>>);
  const V square = root * root;
  return copysign(select(a < 1, inner, 1 - square * square), x);
}

// The first half of exp(head + rest), for a head that is exact and a rest well below 1. Rounding
// their sum would cost as many ULP as it is large.
template <Float V>
[[gnu::always_inline]] inline ReducedExp<V> reduce_exp_of_sum(V head, V rest) {
  using T = LaneOf<V>;
  const auto scale = PowerOfTwo<V>::nearest((head + rest) * std::numbers::log2e_v<T>);
  const V n = scale.exponent();
  return {(head - n * kLn2High<T>)+(rest - n * kLn2Low<T>), scale};
}

// factor exp(head + rest)
template <class V>
struct Tail {
  V factor;
  V head;
  V rest;
};

// Past this many standard deviations the tail is 0, even when multiplied by their number.
template <class T>
inline constexpr T kNormalLimit = sizeof(T) == 4 ? 15 : 39;

// weight 2 Phi(-a / sigma) / sigma, for 0 <= a / sigma <= kNormalLimit. 1 / sigma^2 is 1 or 2.
template <int kInverseVariance, Float V>
[[gnu::always_inline]] inline Tail<V> reduce_normal_tail(V a, Like<V> weight) {
  using T = LaneOf<V>;
  using Bits = UnsignedOfWidth<sizeof(T)>;
  constexpr T kSigma = kInverseVariance == 1 ? 1 : std::numbers::sqrt2_v<T> / 2;
  constexpr T kSlope = T{-0.5} * kInverseVariance;
  // Half of the digits have an exact square.
  const V high = reinterpret<T>(to_bits(a) & (~Bits{0} << (Limits<V>::digits + 1) / 2));
  const V t = (a - 3 * kSigma) / (a + 3 * kSigma);
  return {weight / (a + kSigma), high * high * kSlope,
          (a - high) * (a + high) * kSlope + polynomial_in_pairs(t, kNormalTail<T>)};
}

template <Float V>
[[gnu::always_inline]] inline V finish_tail(const Tail<V>& tail) {
  const auto [r, scale] = reduce_exp_of_sum(tail.head, tail.rest);
  return scale.times(tail.factor + tail.factor * expm1_near_zero(r));
}

// GELU's approximation of Phi(a) is 1 / (1 + exp(-w)), with w = sqrt(8 / pi) (a + 0.044715 a^3).
// Each coefficient is a multiple of 2^-16 and a remainder.
inline constexpr double kGeluLinear[] = {104580 * 0x1p-16, 4.96144948071176e-06};
inline constexpr double kGeluCubic[] = {4676 * 0x1p-16, 4.718616350248776e-06};

// The first half of exp(-w), for 0 <= a < 23. V is double or a Vec of it.
template <Float V>
[[gnu::always_inline]] inline ReducedExp<V> reduce_gelu_exponent(V a) {
  // At a multiple of 2^-9, the coefficients' first parts give an exact sum.
  const V h = (a + 0x1p43) - 0x1p43;
  const V square = h * h;
  const V slope =
      (a * (a + h) + square) * (kGeluCubic[0] + kGeluCubic[1]) + (kGeluLinear[0] + kGeluLinear[1]);
  return reduce_exp_of_sum(h * (square * -kGeluCubic[0] - kGeluLinear[0]),
                           (h - a) * slope - h * (square * kGeluCubic[1] + kGeluLinear[1]));
}

// For 0 <= a < 12. Float64 has the digits that w needs.
[[gnu::always_inline]] inline ReducedExp<Vec<float>> reduce_gelu_exponent(Vec<float> a) {
  constexpr double kLinear = (kGeluLinear[0] + kGeluLinear[1]) * -std::numbers::log2e;
  constexpr double kCubic = (kGeluCubic[0] + kGeluCubic[1]) * -std::numbers::log2e;
  const auto binary_exponent = [](Vec<double> x) { return x * (x * x * kCubic + kLinear); };
  const Vec<double> low = binary_exponent(widen_low(a));
  const Vec<double> high = binary_exponent(widen_high(a));
  const Vec<double> whole_low = nearest(low);
  const Vec<double> whole_high = nearest(high);
  return {narrow(low - whole_low, high - whole_high) * std::numbers::ln2_v<float>,
          PowerOfTwo<Vec<float>>::nearest(narrow(whole_low, whole_high))};
}

// a / (1 + exp(w)), from the reduction of exp(-w) for w >= 0. It underflows gradually.
template <Float V>
[[gnu::always_inline]] inline V logistic_tail(V a, const ReducedExp<V>& reduced) {
  // Below the normal range the power's bits wrap to something negative, and it is negligible.
  const V power = max(reduced.scale.value(), 0);
  return reduced.scale.times(a / ((1 + power) + expm1_near_zero(-reduced.r)));
}

}  // namespace oplane::simd
