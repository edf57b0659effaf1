// The complex quotient and square root. Neither overflows or underflows before its result does.
#pragma once

#include "simd/complex.h"
#include "simd/math/hypot.h"

namespace oplane::simd {

template <Float V>
Complex<V> scaled(Complex<V> z, Like<V> factor) {
  return {z.re * factor, z.im * factor};
}

// A power of 4 that moves z away from both ends of the range, and is 1 for most z.
template <Float V>
V headroom_factor(Complex<V> z) {
  using T = LaneOf<V>;
  constexpr T kLift = 0x1p60;
  const V size = max(abs(z.re), abs(z.im));
  return select(size > Limits<V>::max() / 4, T{0.25},
                select(size < Limits<V>::min() / Limits<V>::epsilon(), V(kLift), T{1}));
}

// Smith's method. A zero divisor divides each part by +0.
template <Float V>
Complex<V> quotient(Complex<V> z, Complex<V> w) {
  const V z_factor = headroom_factor(z);
  const V w_factor = headroom_factor(w);
  const auto [a, b] = scaled(z, z_factor);
  const auto [c, d] = scaled(w, w_factor);
  const auto is_flat = abs(c) >= abs(d);
  const V major = select(is_flat, c, d);
  const V minor = select(is_flat, d, c);
  const V ratio = minor / major;
  const auto is_zero = c == 0 && d == 0;
  const V divisor = keep_if(!is_zero, major + minor * ratio);
  const Complex<V> turned = select<V>(is_flat, Complex<V>{a + b * ratio, b - a * ratio},
                                      Complex<V>{a * ratio + b, b * ratio - a});
  const auto [re, im] = select<V>(is_zero, z, turned);
  return scaled<V>({re / divisor, im / divisor}, w_factor / z_factor);
}

// The principal root, with C99's special values.
template <Float V>
Complex<V> sqrt(Complex<V> z) {
  using T = LaneOf<V>;
  const V factor = headroom_factor(z);
  const Complex<V> w = scaled(z, factor);
  const V major = sqrt((abs(w.re) + hypot(w.re, w.im)) * T{0.5}) / sqrt(factor);
  const V minor = keep_if(major != 0, abs(z.im) / (major + major));
  const auto is_left = z.re < 0;
  const Complex<V> root{select(is_left, minor, major),
                        copysign(select(is_left, major, minor), z.im)};
  return select<V>(isinf(z.im), Complex<V>{abs(z.im), z.im}, root);
}

}  // namespace oplane::simd
