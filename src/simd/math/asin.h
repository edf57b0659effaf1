// Inverse sines and cosines of scalars and vectors.
#pragma once

#include <numbers>

#include "simd/math/polynomial.h"

namespace oplane::simd {

// P in asin(s) = s + s^3 P(s^2), for |s| <= 1/2. From scripts/fit_polynomials.py.
template <class T>
inline constexpr std::array kAsinTail = {
    0.16666666666665406,  0.07500000000334901,  0.04464285683119154,   0.030381958992268913,
    0.022371761908616495, 0.01735964294164298,  0.013885868265586491,  0.012164970640893122,
    0.00654651661791214,  0.019477305521095438, -0.016144303807402175, 0.031857655432785674};
template <>
inline constexpr std::array kAsinTail<float> = {0.16666754F, 0.07495298F, 0.045469187F,
                                                0.024188649F, 0.042147364F};

// An angle as offset + k asin(s), with k one of -2, -1, 1 and 2, and |s| <= 1/2.
template <class V>
struct ReducedArc {
  V offset;
  V scaled;  // k s
  V square;  // s^2
};

// Past 1/2, asin(a) = pi / 2 - 2 asin(s) where s^2 = (1 - a) / 2, which is exact.
template <Float V>
[[gnu::always_inline]] inline ReducedArc<V> reduce_asin(V x) {
  using T = LaneOf<V>;
  const V a = abs(x);
  const auto steep = a > T{0.5};
  const V rest = 1 - a;
  const V offset = keep_if(steep, V(std::numbers::pi_v<T> / 2));
  return {copysign(offset, x), select(steep, -copysign(sqrt(rest + rest), x), x),
          min(x * x, rest * T{0.5})};
}

// pi / 2 - asin(x). The offsets cancel exactly near 1.
template <Float V>
[[gnu::always_inline]] inline ReducedArc<V> reduce_acos(V x) {
  const auto [offset, scaled, square] = reduce_asin(x);
  return {std::numbers::pi_v<LaneOf<V>> / 2 - offset, -scaled, square};
}

template <Float V>
[[gnu::always_inline]] inline V finish_arc(const ReducedArc<V>& reduced) {
  const auto [offset, scaled, square] = reduced;
  return offset + (scaled + scaled * square * polynomial_in_pairs(square, kAsinTail<LaneOf<V>>));
}

}  // namespace oplane::simd
