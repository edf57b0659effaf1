// Complex modulus, quotient and square root. None overflows or underflows before its result does.
#pragma once

#include "simd/complex.h"

namespace oplane::simd {

template <Float V>
V larger_part(Complex<V> z) {
  return max(abs(z.re), abs(z.im));
}

template <Float V>
Complex<V> scaled(Complex<V> z, Like<V> factor) {
  return {z.re * factor, z.im * factor};
}

// Infinite if either part is, even beside a NaN.
template <Float V>
V modulus(Complex<V> z) {
  using T = LaneOf<V>;
  constexpr T kSafeToSquare = sizeof(T) == 4 ? 0x1p50 : 0x1p450;
  constexpr T kScale = sizeof(T) == 4 ? 0x1p90 : 0x1p700;
  const V size = larger_part(z);
  const auto is_large = size > kSafeToSquare;
  const auto is_small = size < 1 / kSafeToSquare;
  const auto [re, im] = scaled(z, select(is_large, 1 / kScale, select(is_small, V(kScale), T{1})));
  const V undo = select(is_large, kScale, select(is_small, V(1 / kScale), T{1}));
  return select(isinf(z.re) || isinf(z.im), Limits<V>::infinity(), sqrt(re * re + im * im) * undo);
}

// A power of 4 that moves z away from both ends of the range, and is 1 for most z.
template <Float V>
V headroom_factor(Complex<V> z) {
  using T = LaneOf<V>;
  constexpr T kLift = 0x1p60;
  const V size = larger_part(z);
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
  const V major = sqrt((abs(w.re) + modulus(w)) * T{0.5}) / sqrt(factor);
  const V minor = keep_if(major != 0, abs(z.im) / (major + major));
  const auto is_left = z.re < 0;
  const Complex<V> root{select(is_left, minor, major),
                        copysign(select(is_left, major, minor), z.im)};
  return select<V>(isinf(z.im), Complex<V>{abs(z.im), z.im}, root);
}

}  // namespace oplane::simd
