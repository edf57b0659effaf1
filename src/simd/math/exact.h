// Sums and squares with their rounding errors, for formulas that cancel.
#pragma once

#include "simd/functions.h"

namespace oplane::simd {

// The exact result is `rounded + error`.
template <class V>
struct Exact {
  V rounded;
  V error;
};

// Knuth's two-sum.
template <Float V>
Exact<V> exact_sum(V a, V b) {
  const V sum = a + b;
  const V b_part = sum - a;
  return {sum, (a - (sum - b_part)) + (b - b_part)};
}

// Dekker's product, from halves of x whose products are exact unless they overflow or underflow.
template <Float V>
Exact<V> exact_square(V x) {
  constexpr LaneOf<V> kSplitter = (1 << (Limits<V>::digits + 1) / 2) + 1;
  const V scaled = x * kSplitter;
  const V high = scaled - (scaled - x);
  const V low = x - high;
  const V square = x * x;
  return {square, ((high * high - square) + (high + high) * low) + low * low};
}

}  // namespace oplane::simd
