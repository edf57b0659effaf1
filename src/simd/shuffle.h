// Moving lanes. These are the patterns that x64 and Arm do in an instruction or two; for any other
// constant pattern V8 rebuilds a byte mask on every use, so prefer swizzle with a loaded mask.
#pragma once

#include <utility>

#include "simd/vec.h"

namespace oplane::simd {

// Lanes of `a` are numbered first, then those of `b`.
template <size_t... Lane, class T>
  requires(sizeof...(Lane) == Vec<T>::kLanes)
Vec<T> shuffle(Vec<T> a, Vec<T> b) {
  return Vec<T>::from_raw(__builtin_shufflevector(a.lanes(), b.lanes(), Lane...));
}

// Lane i of the result is lane `kPick(i)` of `a` and `b`.
template <auto kPick, class T>
Vec<T> shuffle_by(Vec<T> a, Vec<T> b) {
  return [&]<size_t... I>(std::index_sequence<I...>) {
    return shuffle<kPick(I)...>(a, b);
  }(std::make_index_sequence<Vec<T>::kLanes>{});
}

// a0 b0 a1 b1 ..., from the low or the high halves.
template <class T>
Vec<T> zip_low(Vec<T> a, Vec<T> b) {
  return shuffle_by<[](size_t i) { return i / 2 + i % 2 * Vec<T>::kLanes; }>(a, b);
}

template <class T>
Vec<T> zip_high(Vec<T> a, Vec<T> b) {
  return shuffle_by<[](size_t i) { return (i + Vec<T>::kLanes) / 2 + i % 2 * Vec<T>::kLanes; }>(a,
                                                                                                b);
}

// a0 a2 ... b0 b2 ..., and a1 a3 ... b1 b3 ...
template <class T>
Vec<T> even_lanes(Vec<T> a, Vec<T> b) {
  return shuffle_by<[](size_t i) { return 2 * i; }>(a, b);
}

template <class T>
Vec<T> odd_lanes(Vec<T> a, Vec<T> b) {
  return shuffle_by<[](size_t i) { return 2 * i + 1; }>(a, b);
}

// Byte i of the result is byte `indices[i]` of `x`, or zero for an index past 15.
template <class T>
Vec<T> swizzle(Vec<T> x, Vec<uint8_t> indices) {
  return Vec<T>::from_raw(wasm_i8x16_swizzle(x.raw(), indices.raw()));
}

// Combines all lanes with `combine`, a function of two Vecs, as a balanced tree.
template <class T, size_t kDistance = Vec<T>::kLanes / 2>
T fold_lanes(Vec<T> x, auto combine) {
  if constexpr (kDistance == 0) {
    return x[0];
  } else {
    const Vec<T> rotated = shuffle_by<[](size_t i) { return i + kDistance; }>(x, x);
    return fold_lanes<T, kDistance / 2>(combine(x, rotated), combine);
  }
}

}  // namespace oplane::simd
