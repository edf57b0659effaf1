#pragma once

#include "simd/complex.h"
#include "simd/math/exact.h"
#include "simd/math/log.h"
#include "simd/math/phase.h"

namespace oplane::simd {

// The first half of log1p, for any x. finish_log is the second.
template <Float V>
[[gnu::always_inline]] inline ReducedLog<V> reduce_log1p(V x) {
  const auto reduced = reduce_normal_log(!MaskOf<V>{}, x);
  const auto special = is_not_positive_normal(x + 1);
  if (!any(special)) [[likely]] {
    return reduced;
  }
  // -1 gives -inf, and anything less 0 * inf. Infinity and NaN give themselves.
  const V negated = keep_if(!(x < -1), x) * -Limits<V>::infinity();
  return {keep_if(!special, reduced.f), keep_if(!special, reduced.s),
          select(special, negated, reduced.minus_k)};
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
  const auto reduced = reduce_normal_log(far, select(far, excess.rounded, norm));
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
