#pragma once

#include "simd/functions.h"

namespace oplane::simd {

// A complex scalar, or with V a Vec, as many complex numbers as it has lanes.
template <class V>
struct Complex {
  V re;
  V im;

  friend Complex operator-(Complex z) { return {-z.re, -z.im}; }
  friend Complex operator+(Complex a, Complex b) { return {a.re + b.re, a.im + b.im}; }
  friend Complex operator-(Complex a, Complex b) { return {a.re - b.re, a.im - b.im}; }
  friend Complex operator*(Complex a, Complex b) {
    return {subtract_product(a.re * b.re, a.im, b.im), multiply_add(a.im, b.re, a.re * b.im)};
  }
  friend MaskOf<V> operator==(Complex a, Complex b) { return a.re == b.re && a.im == b.im; }
  friend MaskOf<V> operator!=(Complex a, Complex b) { return a.re != b.re || a.im != b.im; }
};

template <class V>
Complex<V> select(MaskOf<V> mask, Complex<V> if_true, Complex<V> if_false) {
  return {select(mask, if_true.re, if_false.re), select(mask, if_true.im, if_false.im)};
}

}  // namespace oplane::simd
