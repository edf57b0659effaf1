#pragma once

#include "kernels/reduce/loops.h"

namespace oplane::kernels {

// The summed squares of the deviations of float32 from their mean. It works in float64, which has
// digits to spare for what cancels within a leaf. So it simply adds up the deviations from its
// first element, and their squares.
struct SingleMoments {
  using Input = float;
  using Lane = double;
  enum Field : uint8_t { kSquares, kDeviations, kCount, kCentre };
  static constexpr size_t kFields = 4;
  static constexpr size_t kLeafRows = kExactLeaf;

  template <class V>
  using State = std::array<V, kFields>;

  template <class V>
  static State<V> lift(const std::byte* element, Position<V> /*position*/) {
    const V x = load_into<V, float>(element);
    return {simd::zero_if_finite(x), V{}, V(1), x};
  }

  template <class V>
  static State<V> step(State<V> a, const std::byte* element, Position<V> /*position*/) {
    const V deviation = load_into<V, float>(element) - a[kCentre];
    return {a[kSquares] + deviation * deviation, a[kDeviations] + deviation, a[kCount] + 1,
            a[kCentre]};
  }

  // Both move to their common mean. They may be of no elements.
  template <class V>
  static State<V> merge(State<V> a, State<V> b) {
    const V count = a[kCount] + b[kCount];
    const V gap = b[kCentre] - a[kCentre];
    const V centre =
        a[kCentre] + (a[kDeviations] + b[kDeviations] + gap * b[kCount]) / simd::max(count, 1);
    for (State<V>* part : {&a, &b}) {
      const V shift = (*part)[kCentre] - centre;
      const V before = (*part)[kDeviations];
      (*part)[kDeviations] += shift * (*part)[kCount];
      (*part)[kSquares] += shift * (before + (*part)[kDeviations]);
    }
    return {a[kSquares] + b[kSquares], a[kDeviations] + b[kDeviations], count, centre};
  }
};

}  // namespace oplane::kernels
