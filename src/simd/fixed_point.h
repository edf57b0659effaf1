#pragma once

#include "simd/shuffle.h"

namespace oplane::simd {

// a0 b0 + a1 b1, a2 b2 + a3 b3, ...
inline Vec<int32_t> dot_pairs(Vec<int16_t> a, Vec<int16_t> b) {
  return Vec<int32_t>::from_raw(wasm_i32x4_dot_i16x8(a.raw(), b.raw()));
}

// a b / 2^15, with halves rounded up.
inline Vec<int16_t> multiply_q15(Vec<int16_t> a, Vec<int16_t> b) {
  return Vec<int16_t>::from_raw(wasm_i16x8_q15mulr_sat(a.raw(), b.raw()));
}

// a b / 2^31 rounded down, where that fits.
inline Vec<uint32_t> multiply_q31(Vec<uint32_t> a, Vec<uint32_t> b) {
  const auto scaled = [](v128_t products) {
    return Vec<uint32_t>::from_raw(wasm_u64x2_shr(products, 31));
  };
  return even_lanes(scaled(wasm_u64x2_extmul_low_u32x4(a.raw(), b.raw())),
                    scaled(wasm_u64x2_extmul_high_u32x4(a.raw(), b.raw())));
}

}  // namespace oplane::simd
