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

// An angle as a whole number of octants plus atan(t), with |t| <= 1/2.
template <class V>
struct ReducedPhase {
  V octants;
  V t;
  V sign;  // Has the sign that the sum is to be given.
};

// For z that is not zero and whose parts' magnitudes have a finite sum.
template <Float V>
[[gnu::always_inline]] inline ReducedPhase<V> reduce_phase(Complex<V> z) {
  const V across = abs(z.re);
  const V up = abs(z.im);
  const V small = min(across, up);
  const V large = max(across, up);
  // Near the diagonal, measure from it. The difference is exact there.
  const auto diagonal = small + small > large;
  const V t = (small - keep_if(diagonal, large)) / (large + keep_if(diagonal, small));

  // Each reflection negates t.
  const auto steep = up > across;
  const auto behind = z.re < 0;
  const V octants = select(diagonal, V(1), keep_if(steep, V(2)));
  return {abs(keep_if(behind, V(4)) - octants), select(steep != behind, -t, t), z.im};
}

// The first half of atan2(im, re), for any arguments. finish_phase is the second.
template <Float V>
[[gnu::always_inline]] inline ReducedPhase<V> reduce_atan2(V im, V re) {
  const V size = abs(re) + abs(im);
  if (any(!(size > 0 && size < Limits<V>::infinity()))) [[unlikely]] {
    // Moves to an ordinary point in the same direction.
    const auto infinite = isinf(re) || isinf(im);
    const V scale = select(isinf(size), V(0.25), V(1));
    const auto shrink = [&](V x) {
      return select(infinite, copysign(keep_if(isinf(x), V(1)), x), x * scale);
    };
    re = select(size == 0, copysign(V(1), re), select(isnan(size), size, shrink(re)));
    im = shrink(im);
  }
  return reduce_phase<V>({re, im});
}

// The same as reduce_atan2(x, 1), in half the instructions.
template <Float V>
[[gnu::always_inline]] inline ReducedPhase<V> reduce_atan(V x) {
  const V a = abs(x);
  const auto raised = a > LaneOf<V>{0.5};
  const auto steep = a > 2;
  // The first rotates by one octant and both by two: t is a, (a - 1) / (a + 1) or -1 / a.
  const V first = keep_if(raised, V(1));
  const V second = keep_if(steep, V(1));
  const V t = (keep_if(!steep, a) - first) / (keep_if(raised, a) + (1 - second));
  return {first + second, t, x};
}

// `nudge`, if given, is a tiny term to add to the result's magnitude before it is rounded.
template <Float V, std::same_as<V>... Nudge>
[[gnu::always_inline]] inline V finish_phase(const ReducedPhase<V>& reduced, Nudge... nudge) {
  using T = LaneOf<V>;
  // pi / 4 in two parts, the first short enough that three times it is exact.
  constexpr auto kOctant = static_cast<T>(sizeof(T) == 4 ? 0x1.921fbp-1 : 0x1.921fb54442d18p-1);
  constexpr auto kRest = static_cast<T>((0x1.921fb54442d18p-1 - kOctant) + 0x1.1a62633145c07p-55);
  const auto [octants, t, sign] = reduced;
  const V square = t * t;
  const V rest =
      t * square * polynomial_in_pairs(square, kPhaseTail<T>) + ((octants * kRest) + ... + nudge);
  return copysign(octants * kOctant + (t + rest), sign);
}

// atan2(z.im, z.re), on reduce_phase's condition and with finish_phase's nudge.
template <Float V>
V phase(Complex<V> z, Like<V> nudge = 0) {
  return finish_phase(reduce_phase(z), nudge);
}

}  // namespace oplane::simd
