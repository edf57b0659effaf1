#pragma once

#include <numbers>

#include "simd/complex.h"
#include "simd/math/polynomial.h"

namespace oplane::simd {

// P in atan(t) = t + t^3 P(t^2), for |t| <= 1/2. From scripts/fit_log1p.py.
template <class T>
inline constexpr std::array kPhaseTail = {
    -0.3333333333333333,  0.19999999999999488, -0.14285714285599188, 0.11111111100917376,
    -0.09090908620322523, 0.07692294712540285, -0.06666435677235948, 0.05879578429582425,
    -0.05240099507994713, 0.04628024868570153, -0.03806653672057366, 0.025006503566489507,
    -0.009215792047089858};
template <>
inline constexpr std::array kPhaseTail<float> = {-0.33333334F, 0.19999875F,  -0.142798F,
                                                 0.110068806F, -0.08235506F, 0.04225686F};

// atan2(z.im, z.re), for z that is not zero and whose parts' magnitudes have a finite sum.
template <Float V>
V phase(Complex<V> z) {
  using T = LaneOf<V>;
  constexpr T kPi = std::numbers::pi_v<T>;
  const V across = abs(z.re);
  const V up = abs(z.im);
  const V small = min(across, up);
  const V large = max(across, up);
  // Near the diagonal, measure from it. The difference is exact there.
  const auto diagonal = small + small > large;
  const V t = (small - keep_if(diagonal, large)) / (large + keep_if(diagonal, small));
  const V square = t * t;
  V angle =
      keep_if(diagonal, V(kPi / 4)) + (t + t * square * polynomial_in_pairs(square, kPhaseTail<T>));
  angle = select(up > across, kPi / 2 - angle, angle);
  return copysign(select(z.re < 0, kPi - angle, angle), z.im);
}

}  // namespace oplane::simd
