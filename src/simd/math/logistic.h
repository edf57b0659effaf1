// sigmoid, silu and logaddexp, which all start from the exponential of a negative number.
#pragma once

#include "simd/math/exp.h"
#include "simd/math/log.h"

namespace oplane::simd {

// The first half of sigmoid and of silu: exp(-|x|).
template <Float V>
[[gnu::always_inline]] inline SignedExp<V> reduce_logistic(V x) {
  return {reduce_bounded_exp(max(-abs(x), -kExpLimit<LaneOf<V>>)), x};
}

template <Float V>
[[gnu::always_inline]] inline V finish_sigmoid(const SignedExp<V>& state) {
  const V decay = finish_exp(state.reduced);
  return max(decay, keep_if(state.x > 0, V(1))) / (1 + decay);
}

// For negative x the power of two is applied last, since x exp(x) outlasts exp(x).
template <Float V>
[[gnu::always_inline]] inline V finish_silu(const SignedExp<V>& state) {
  const auto [r, scale] = state.reduced;
  const auto negative = state.x < 0;
  const V x = max(state.x, -kExpLimit<LaneOf<V>>);
  const V excess = expm1_near_zero(r);
  // The product with zero makes -inf give NaN, as it does in PyTorch.
  const V ratio = (x - keep_if(negative, state.x * 0 - x * excess)) / (1 + scale.times(1 + excess));
  return select(negative, scale.times(ratio), ratio);
}

// log(exp(a) + exp(b)) as larger + log1p(ratio).
template <class V>
struct ReducedLogAddExp {
  V larger;
  V ratio;
};

template <Float V>
[[gnu::always_inline]] inline ReducedLogAddExp<V> reduce_logaddexp(V a, V b) {
  const V larger = max(a, b);
  const auto gap = exact_sum(min(b, a), -larger);
  // Equal infinities are no distance apart.
  const auto differ = a != b;
  const Exact<V> exponent = {keep_if(differ, gap.rounded), keep_if(differ, gap.error)};
  return {larger + keep_if(isnan(b), b), finish_exp(reduce_exp(exponent))};
}

template <Float V>
[[gnu::always_inline]] inline V finish_logaddexp(const ReducedLogAddExp<V>& reduced) {
  return reduced.larger + finish_log(reduce_normal_log(!MaskOf<V>{}, max(V(0), reduced.ratio)));
}

}  // namespace oplane::simd
