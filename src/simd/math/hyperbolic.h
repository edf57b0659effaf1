// The hyperbolic functions and their inverses, each in two halves.
#pragma once

#include "simd/math/exp.h"
#include "simd/math/log1p.h"

namespace oplane::simd {

// The first half of sinh and of cosh.
template <Float V>
[[gnu::always_inline]] inline SignedExp<V> reduce_hyperbolic(V x) {
  return {reduce_bounded_exp(min(abs(x), kExpLimit<LaneOf<V>>)), x};
}

// (exp(x) + kSign exp(-x)) / 2 for x >= 0. The even and odd terms of one polynomial give both
// exponentials, so there is no division and nothing cancels near 0.
template <int kSign, Float V>
[[gnu::always_inline]] inline V half_sum_of_exps(const ReducedExp<V>& reduced) {
  using Power = PowerOfTwo<V>;
  const auto [r, scale] = reduced;
  const V square = r * r;
  const V cosh_excess = square * polynomial<0, 2>(square, kExpTail<LaneOf<V>>);
  const V sinh = r + r * square * polynomial<1, 2>(square, kExpTail<LaneOf<V>>);

  const V decay = Power{min(scale.shifted, Power::kShift + 40)}.inverse();
  const V even = kSign > 0 ? 1 + decay * decay : 1 - decay * decay;
  const V odd = kSign > 0 ? 1 - decay * decay : 1 + decay * decay;
  return Power{scale.shifted - 1}.times(even + (even * cosh_excess + odd * sinh));
}

template <Float V>
[[gnu::always_inline]] inline V finish_sinh(const SignedExp<V>& state) {
  return copysign(half_sum_of_exps<-1>(state.reduced), state.x);
}

template <Float V>
[[gnu::always_inline]] inline V finish_cosh(const SignedExp<V>& state) {
  return half_sum_of_exps<1>(state.reduced);
}

template <Float V>
[[gnu::always_inline]] inline SignedExp<V> reduce_tanh(V x) {
  return {reduce_bounded_exp(min(abs(x + x), 40)), x};
}

// tanh |x| = t / (t + 2), where t = exp(2 |x|) - 1.
template <Float V>
[[gnu::always_inline]] inline V finish_tanh(const SignedExp<V>& state) {
  const V scale = state.reduced.scale.value();
  const V excess = expm1_near_zero(state.reduced.r);
  return copysign(multiply_add(scale, excess, scale - 1) / multiply_add(scale, excess, scale + 1),
                  state.x);
}

// An inverse function's magnitude as log1p(excess). The exceptions are asinh and acosh of a huge
// x, where squares would overflow: they are log(2 |x|), and `excess` is |x|.
template <class V>
struct ReducedArea {
  V excess;
  V x;
};

inline constexpr float kHugeArea = 0x1p60F;

template <Float V>
[[gnu::always_inline]] inline ReducedArea<V> reduce_asinh(V x) {
  const V size = abs(x);
  const V square = x * x;
  return {size + keep_if(size < kHugeArea, square / (1 + sqrt(1 + square))), x};
}

template <Float V>
[[gnu::always_inline]] inline ReducedArea<V> reduce_acosh(V x) {
  const V above = x - 1;
  // The product is negative for every x below 1.
  return {above + keep_if(x < kHugeArea, sqrt(above * (2 + abs(above)))), x};
}

// The second half of asinh and of acosh.
template <Float V>
[[gnu::always_inline]] inline V finish_area(const ReducedArea<V>& area) {
  auto reduced = reduce_log1p(area.excess);
  reduced.minus_k -= keep_if(abs(area.x) >= kHugeArea, V(kExponentUnit<LaneOf<V>>));
  return copysign(finish_log(reduced), area.x);
}

template <Float V>
[[gnu::always_inline]] inline WithSign<V, ReducedLog<V>> reduce_atanh(V x) {
  const V size = abs(x);
  return {reduce_log1p((size + size) / (1 - size)), x};
}

template <Float V>
[[gnu::always_inline]] inline V finish_atanh(const WithSign<V, ReducedLog<V>>& state) {
  return copysign(finish_log(state.reduced) * LaneOf<V>{0.5}, state.x);
}

}  // namespace oplane::simd
