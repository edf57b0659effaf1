// What sums and products of integers, and their running forms, accumulate with.
#pragma once

#include "kernels/reduce/loops.h"

namespace oplane::kernels {

struct Adding {
  static constexpr int kIdentity = 0;

  template <simd::Real V>
  static V apply(V a, V b) {
    return simd::wrapping_add(a, b);
  }
};

struct Multiplying {
  static constexpr int kIdentity = 1;

  template <simd::Real V>
  static V apply(V a, V b) {
    return simd::wrapping_mul(a, b);
  }
};

// The fold of an operation whose order does not matter.
template <class Operation, class T, class Total = T>
struct Accumulate {
  using Input = T;
  using Lane = Total;
  static constexpr size_t kFields = 1;
  static constexpr size_t kLeafRows = kExactLeaf;

  template <class V>
  static std::array<V, 1> lift(const std::byte* element, Position<V> /*position*/) {
    return {load_into<V, T>(element)};
  }

  template <class V>
  static std::array<V, 1> merge(std::array<V, 1> a, std::array<V, 1> b) {
    return {Operation::apply(a[0], b[0])};
  }

  template <class V>
  static constexpr auto emit = emit_states<sizeof(Total)>;
};

}  // namespace oplane::kernels
