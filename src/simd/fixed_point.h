#pragma once

#include "simd/vec.h"

namespace oplane::simd {

// a0 b0 + a1 b1, a2 b2 + a3 b3, ...
inline Vec<int32_t> dot_pairs(Vec<int16_t> a, Vec<int16_t> b) {
  return Vec<int32_t>::from_raw(wasm_i32x4_dot_i16x8(a.raw(), b.raw()));
}

// a b / 2^15, with halves rounded up.
inline Vec<int16_t> multiply_q15(Vec<int16_t> a, Vec<int16_t> b) {
  return Vec<int16_t>::from_raw(wasm_i16x8_q15mulr_sat(a.raw(), b.raw()));
}

}  // namespace oplane::simd
