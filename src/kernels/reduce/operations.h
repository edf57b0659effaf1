// What sums and products, and their running forms, accumulate with.
#pragma once

#include "simd/complex.h"

namespace oplane::kernels {

struct Adding {
  static constexpr int kIdentity = 0;

  template <simd::Real V>
  static V apply(V a, V b) {
    return simd::wrapping_add(a, b);
  }
  template <class V>
  static simd::Complex<V> apply(simd::Complex<V> a, simd::Complex<V> b) {
    return a + b;
  }
};

struct Multiplying {
  static constexpr int kIdentity = 1;

  template <simd::Real V>
  static V apply(V a, V b) {
    return simd::wrapping_mul(a, b);
  }
  template <class V>
  static simd::Complex<V> apply(simd::Complex<V> a, simd::Complex<V> b) {
    return a * b;
  }
};

}  // namespace oplane::kernels
