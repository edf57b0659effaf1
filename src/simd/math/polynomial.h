#pragma once

#include <array>

#include "simd/functions.h"

namespace oplane::simd {

// c[0] + c[1] x + c[2] x^2 + ..., by Horner's rule. `kFirst` and `kStep` pick every kStep-th
// coefficient, for evaluating the even and odd terms as two independent chains.
template <size_t kFirst = 0, size_t kStep = 1, Float V, size_t N>
[[gnu::always_inline]] inline V polynomial(V x, const std::array<LaneOf<V>, N>& c) {
  if constexpr (kFirst + kStep >= N) {
    return c[kFirst];
  } else {
    return multiply_add(polynomial<kFirst + kStep, kStep>(x, c), x, c[kFirst]);
  }
}

// The same polynomial with half the latency, for one more multiplication.
template <Float V, size_t N>
[[gnu::always_inline]] inline V polynomial_in_pairs(V x, const std::array<LaneOf<V>, N>& c) {
  const V square = x * x;
  return multiply_add(x, polynomial<1, 2>(square, c), polynomial<0, 2>(square, c));
}

}  // namespace oplane::simd
