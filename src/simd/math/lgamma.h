// The logarithm of the gamma function's magnitude.
#pragma once

#include "simd/math/exact.h"
#include "simd/math/exp.h"
#include "simd/math/log.h"

namespace oplane::simd {

// Both are from scripts/fit_polynomials.py. P in lgamma(x) = (x - 1) (x - 2) / (x / 2 + 5 / 4 +
// P(t)), where t = (x - 2) / (x + 2), for 1/2 <= x <= 8:
template <class T>
inline constexpr std::array kLgammaDivisor = {
    0.11527211862544155, 0.24490547040560842, -0.5751999208074866, -0.540138800278476,
    -0.76568412842002,   -0.7485896312089113, -0.8661311686311786, -0.8564830547799904,
    -0.9318670726325134, -0.9256967886403082, -0.979597369639848,  -0.9752768053407607,
    -1.0164799767215595, -1.0131115274929867, -1.0460562278645453, -1.045615581247329,
    -1.0728306848279787, -1.0463019188373686, -1.0692028521075292, -1.2821765786906136,
    -1.3029932081320634, 0.1296941674148118,  0.11863750077243548, -7.171516627123125,
    -7.21776738614207,   21.139212282293787,  21.239497816219124,  -62.23989996428539,
    -62.56623067438774,  120.20918490666816,  120.82456536657764,  -167.4298304393269,
    -168.30435406553352, 141.0736182310044,   141.8109530203795,   -60.4076545868131,
    -60.73314894511504};
template <>
inline constexpr std::array kLgammaDivisor<float> = {
    0.11527211F, 0.24490547F,  -0.5751973F, -0.5401362F, -0.7658754F, -0.7487807F,
    -0.8607939F, -0.85115176F, -1.0054768F, -0.9992233F, -0.4200739F, -0.41638651F,
    -3.4386787F, -3.4326432F,  4.7115827F,  4.707334F,   -7.4024105F, -7.392588F};

// P in lgamma(x) = (x - 1/2) log(x) - x + log(2 pi) / 2 + P(1 / x^2) / x, for x >= 8:
template <class T>
inline constexpr std::array kStirlingTail = {0.0833333333333333,    -0.002777777777606244,
                                             0.0007936506649488252, -0.0005952025951802712,
                                             0.0008372834512071336, -0.0016526004455595122};
template <>
inline constexpr std::array kStirlingTail<float> = {0.083333306F, -0.0027655018F};

// For x that is not negative.
template <Float V>
[[gnu::always_inline]] inline V lgamma_of_positive(V x) {
  using T = LaneOf<V>;
  const auto small = x < T{0.5};
  const auto large = x >= 8;

  // Below 1/2, lgamma(x) = lgamma(x + 1) - log(x). The factors of the zeros come straight from x.
  const V shift = keep_if(small, V(1));
  const V from_one = x - (1 - shift);
  const V from_two = x - (2 - shift);
  const V tail = polynomial_in_pairs(from_two / (x + (2 + shift)), kLgammaDivisor<T>);
  // from_two is rounded where x < 1.
  const V zeros = select(x <= 1, from_one * from_one - from_one, from_one * from_two);
  const V middle = zeros / (x * T{0.5} + (tail + (shift * T{0.5} + T{1.25})));
  if (!any(small || large)) return middle;

  const auto reduced = reduce_log(x);
  // log(x) - 1, with the 1 taken from a part that is exact.
  const V k = reduced.minus_k * (-1 / kExponentUnit<T>);
  const V logarithm =
      (k * kLn2High<T> - keep_if(large, V(1))) + (log_of_fraction(reduced) + k * kLn2Low<T>);
  const V inverse = 1 / x;
  constexpr auto kConstant = static_cast<T>(0.4189385332046727);  // (log(2 pi) - 1) / 2
  const V correction = kConstant + inverse * polynomial(inverse * inverse, kStirlingTail<T>);
  return select(large, (x - T{0.5}) * logarithm + correction, middle - keep_if(small, logarithm));
}

// Below this, a reflection no longer cancels, and the reciprocal of gamma soon outgrows a float32.
template <class T>
inline constexpr T kLowestRecurrence = sizeof(T) == 4 ? -32 : -64;

// For negative x above that, other than the poles. Gamma's magnitude passes through 1 twice between
// most poles, so its logarithm needs twice the digits.
Exact<Vec<double>> reciprocal_gamma(Vec<double> x) noexcept;
Exact<Vec<float>> reciprocal_gamma(Vec<float> x) noexcept;

template <Float V>
[[gnu::always_inline]] inline V lgamma_from_reciprocal(Exact<V> reciprocal) {
  return -finish_log(reduce_log(abs(reciprocal.rounded)), reciprocal.error / reciprocal.rounded);
}

// For any x.
double lgamma(double x) noexcept;
float lgamma(float x) noexcept;

}  // namespace oplane::simd
