// Sines, cosines and tangents of scalars and vectors, for angles of any size.
#pragma once

#include <numbers>

#include "simd/math/polynomial.h"

namespace oplane::simd {

// P in sin(r) = r + r^3 P(r^2), for |r| <= pi / 2. From scripts/fit_polynomials.py.
template <class T>
inline constexpr std::array kSinTail = {-0.16666666666666666,    0.008333333333333191,
                                        -0.00019841269841208006, 2.7557319210952054e-06,
                                        -2.5052106857254884e-08, 1.6058938975794137e-10,
                                        -7.642973498940014e-13,  2.72099380429763e-15};
template <>
inline constexpr std::array kSinTail<float> = {-0.16666657F, 0.00833301F, -0.00019806146F,
                                               2.5991549e-06F};

// Pi as a sum. Each part but the last has an exact product with any count of turns in a near angle.
template <class T>
inline constexpr std::array kPiParts = {0x1.921fb5p+1, 0x1.110b46p-25, 0x1.1a62633p-53,
                                        0x1.45c06e0e68948p-85};
template <>
inline constexpr std::array kPiParts<float> = {0x1.92p+1F, 0x1.fb4p-11F, 0x1.444p-23F,
                                               0x1.68c234p-38F};
template <class T>
inline constexpr T kLargestNearAngle = sizeof(T) == 4 ? 0x1p13 : 0x1p22;

// The points that an angle is measured from, numbered by n.
enum class Grid : uint8_t {
  kSineZeros,    // n pi
  kCosineZeros,  // (n - 1/2) pi
  kAllZeros,     // n pi / 2
};

// An angle as the nearest point of a Grid, plus r.
template <class V>
struct ReducedAngle {
  V r;
  V odd;  // -0 where n is odd, and otherwise 0.
};

template <Float V>
[[gnu::always_inline]] inline ReducedAngle<V> reduce_near_angle(V x, Grid grid) {
  using T = LaneOf<V>;
  // Adding this rounds to an integer, and leaves it in the low bits.
  constexpr T kShift = 3 * static_cast<T>(uint64_t{1} << (Limits<V>::digits - 2));
  const T spacing = grid == Grid::kAllZeros ? T{0.5} : T{1};

  V position = x * (std::numbers::inv_pi_v<T> / spacing);
  if (grid == Grid::kCosineZeros) position += T{0.5};
  const V shifted = position + kShift;
  V n = shifted - kShift;
  if (grid == Grid::kCosineZeros) n -= T{0.5};
  for (const T part : kPiParts<T>) x -= n * (part * spacing);
  return {x, reinterpret<T>(to_bits(shifted) << (8 * sizeof(T) - 1))};
}

// Slower, and for angles beyond kLargestNearAngle. Other lanes come out arbitrary.
ReducedAngle<double> reduce_far_angle(double x, Grid grid) noexcept;
ReducedAngle<Vec<double>> reduce_far_angle(Vec<double> x, Grid grid) noexcept;
ReducedAngle<Vec<float>> reduce_far_angle(Vec<float> x, Grid grid) noexcept;

// V is a Vec or a double.
template <Float V>
[[gnu::always_inline]] inline ReducedAngle<V> reduce_angle(V x, Grid grid) {
  const auto near = reduce_near_angle(x, grid);
  const auto is_far = abs(x) > kLargestNearAngle<LaneOf<V>>;
  if (!any(is_far)) [[likely]] {
    return near;
  }
  const auto far = reduce_far_angle(x, grid);
  return {select(is_far, far.r, near.r), select(is_far, far.odd, near.odd)};
}

// The angle in [-pi / 2, pi / 2] whose sine is that of x, or on kCosineZeros its cosine.
template <Float V>
[[gnu::always_inline]] inline V fold_angle(V x, Grid grid) {
  const auto [r, odd] = reduce_angle(x, grid);
  return reinterpret<LaneOf<V>>(to_bits(r) ^ to_bits(odd));
}

// For |r| <= pi / 2. Multiplying last keeps -0.
template <Float V>
[[gnu::always_inline]] inline V sin_of_folded(V r) {
  const V square = r * r;
  const V sine = r * (1 + square * polynomial(square, kSinTail<LaneOf<V>>));
  return min(max(sine, -1), 1);
}

// For an angle reduced on kAllZeros. P and Q make a convergent of Lambert's continued fraction:
// tan(r) = (r + r^3 P(r^2)) / (1 + r^2 Q(r^2)).
template <Float V>
[[gnu::always_inline]] inline V finish_tan(const ReducedAngle<V>& reduced) {
  const auto [r, odd] = reduced;
  const V square = r * r;
  V p, q;
  if constexpr (sizeof(LaneOf<V>) == 4) {
    p = polynomial(square, std::array{-1.0F / 9, 1.0F / 945});
    q = polynomial(square, std::array{-4.0F / 9, 1.0F / 63});
  } else {
    p = polynomial(square, std::array{-7.0 / 51, 1.0 / 255, -2.0 / 69615, 1.0 / 34459425});
    q = polynomial(square, std::array{-8.0 / 17, 7.0 / 255, -4.0 / 9945, 1.0 / 765765});
  }
  const V rise = copysign(r + r * (square * p), r);
  const V run = 1 + square * q;
  const auto is_odd = signbit(odd);
  return select(is_odd, -run, rise) / select(is_odd, rise, run);
}

template <Float V>
inline V sin(V x) {
  return sin_of_folded(fold_angle(x, Grid::kSineZeros));
}

template <Float V>
inline V cos(V x) {
  return sin_of_folded(fold_angle(x, Grid::kCosineZeros));
}

}  // namespace oplane::simd
