#pragma once

#include "simd/complex.h"
#include "simd/math/polynomial.h"

namespace oplane::simd {

// P in atan(t) = t + t^3 P(t^2), for |t| <= 1/2. From scripts/fit_polynomials.py.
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
// `nudge` is a tiny term to add to the result's magnitude before it is rounded.
template <Float V>
V phase(Complex<V> z, Like<V> nudge = 0) {
  using T = LaneOf<V>;
  // pi / 4 in two parts, the first short enough that three times it is exact.
  constexpr auto kOctant = static_cast<T>(sizeof(T) == 4 ? 0x1.921fbp-1 : 0x1.921fb54442d18p-1);
  constexpr auto kRest = static_cast<T>((0x1.921fb54442d18p-1 - kOctant) + 0x1.1a62633145c07p-55);
  const V across = abs(z.re);
  const V up = abs(z.im);
  const V small = min(across, up);
  const V large = max(across, up);
  // Near the diagonal, measure from it. The difference is exact there.
  const auto diagonal = small + small > large;
  V t = (small - keep_if(diagonal, large)) / (large + keep_if(diagonal, small));

  // The angle is a whole number of octants plus atan(t). Each reflection negates t.
  const auto steep = up > across;
  const auto behind = z.re < 0;
  V octants = select(diagonal, V(1), keep_if(steep, V(2)));
  octants = select(behind, 4 - octants, octants);
  t = select(steep != behind, -t, t);

  const V square = t * t;
  const V rest =
      t * square * polynomial_in_pairs(square, kPhaseTail<T>) + (octants * kRest + nudge);
  return copysign(octants * kOctant + (t + rest), z.im);
}

}  // namespace oplane::simd
