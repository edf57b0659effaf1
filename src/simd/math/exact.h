// Sums and products with their rounding errors, for formulas that cancel.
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

// The same in half the steps, where |a| >= |b| or a is 0.
template <Float V>
Exact<V> exact_ordered_sum(V a, V b) {
  const V sum = a + b;
  return {sum, b - (sum - a)};
}

// Halves of x whose products are exact unless they overflow or underflow.
template <Float V>
Exact<V> split(V x) {
  constexpr LaneOf<V> kSplitter = (1 << (Limits<V>::digits + 1) / 2) + 1;
  const V scaled = x * kSplitter;
  const V high = scaled - (scaled - x);
  return {high, x - high};
}

// Dekker's product.
template <Float V>
Exact<V> exact_product(V a, V b) {
  const auto [a_high, a_low] = split(a);
  const auto [b_high, b_low] = split(b);
  const V product = a * b;
  return {product,
          (((a_high * b_high - product) + a_high * b_low) + a_low * b_high) + a_low * b_low};
}

template <Float V>
Exact<V> exact_square(V x) {
  const auto [high, low] = split(x);
  const V square = x * x;
  return {square, ((high * high - square) + (high + high) * low) + low * low};
}

}  // namespace oplane::simd
