// sigmoid, silu and logaddexp, each in two halves.
#pragma once

#include "simd/math/exp.h"
#include "simd/math/log.h"

namespace oplane::simd {

// From here on sigmoid is 1.
inline constexpr int kSigmoidSaturates = 40;

// The first half of sigmoid and of silu.
template <Float V>
[[gnu::always_inline]] inline SignedExp<V> reduce_logistic(V x) {
  return {reduce_bounded_exp(min(max(x, -kExpLimit<LaneOf<V>>), kSigmoidSaturates)), x};
}

// factor sigmoid(x) = factor 2^n / (2^n + exp(-r)). Both sides of the quotient are lifted clear of
// the subnormals, so that only the division rounds to one.
template <Float V, std::same_as<V>... Factor>
[[gnu::always_inline]] inline V finish_sigmoid(const SignedExp<V>& state, Factor... factor) {
  constexpr bool kIsSingle = sizeof(LaneOf<V>) == 4;
  constexpr LaneOf<V> kLifted = kIsSingle ? 0x1p48 : 0x1p96;
  const V scale = state.reduced.scale.value(kIsSingle ? 48 : 96);
  return (scale * ... * factor) /
         multiply_add(expm1_near_zero(-state.reduced.r), kLifted, scale + kLifted);
}

template <Float V>
[[gnu::always_inline]] inline V finish_silu(const SignedExp<V>& state) {
  // The product with zero makes -inf give NaN, as it does in PyTorch.
  const V x = max(state.x, -kExpLimit<LaneOf<V>>) + state.x * 0;
  return select(state.x > kSigmoidSaturates, state.x, finish_sigmoid(state, x));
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
