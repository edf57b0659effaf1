// Forward transforms of a few points, in place, for scalars and vectors alike.
#pragma once

#include <array>
#include <numbers>

#include "simd/complex.h"

namespace oplane::kernels {

template <class V, size_t kCount>
using Points = std::array<simd::Complex<V>, kCount>;

template <class V>
inline constexpr size_t kCellBytes = 2 * sizeof(V);

template <class V>
simd::Complex<V> load_cell(const std::byte* cells, size_t index = 0) {
  const std::byte* const cell = cells + index * kCellBytes<V>;
  return {simd::load<V>(cell), simd::load<V>(cell + sizeof(V))};
}

template <class V>
void store_cell(std::byte* cells, size_t index, simd::Complex<V> z) {
  std::byte* const cell = cells + index * kCellBytes<V>;
  simd::store(cell, z.re);
  simd::store(cell + sizeof(V), z.im);
}

template <class V>
simd::Complex<V> scaled(simd::Complex<V> z, V factor) {
  return {z.re * factor, z.im * factor};
}

// a - ib and a + ib.
template <class V>
Points<V, 2> quarter_turns(simd::Complex<V> a, simd::Complex<V> b) {
  return {{{a.re + b.im, a.im - b.re}, {a.re - b.im, a.im + b.re}}};
}

template <class V>
void butterfly(Points<V, 2>& x) {
  x = {x[0] + x[1], x[0] - x[1]};
}

template <class V>
void butterfly(Points<V, 3>& x) {
  const auto sum = x[1] + x[2];
  const auto [first, second] =
      quarter_turns(x[0] - scaled(sum, V(0.5)), scaled(x[1] - x[2], V(std::numbers::sqrt3 / 2)));
  x = {x[0] + sum, first, second};
}

template <class V>
void butterfly(Points<V, 4>& x) {
  const auto even = x[0] + x[2];
  const auto odd = x[1] + x[3];
  const auto [first, third] = quarter_turns(x[0] - x[2], x[1] - x[3]);
  x = {even + odd, first, even - odd, third};
}

template <class V>
void butterfly(Points<V, 5>& x) {
  // The cosines of a fifth and two fifths of a turn are -1/4 plus and minus this.
  const auto spread = V(0.55901699437494742410);
  const auto sine1 = V(0.95105651629515357212);
  const auto sine2 = V(0.58778525229247312917);
  const auto outer_sum = x[1] + x[4];
  const auto inner_sum = x[2] + x[3];
  const auto outer = x[1] - x[4];
  const auto inner = x[2] - x[3];
  const auto sum = outer_sum + inner_sum;
  const auto middle = x[0] - scaled(sum, V(0.25));
  const auto offset = scaled(outer_sum - inner_sum, spread);
  const auto [first, fourth] =
      quarter_turns(middle + offset, scaled(outer, sine1) + scaled(inner, sine2));
  const auto [second, third] =
      quarter_turns(middle - offset, scaled(outer, sine2) - scaled(inner, sine1));
  x = {x[0] + sum, first, second, third, fourth};
}

}  // namespace oplane::kernels
