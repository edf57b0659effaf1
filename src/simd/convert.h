// Conversions between lane types.
#pragma once

#include "simd/functions.h"
#include "simd/shuffle.h"

namespace oplane::simd {

// Rounds to nearest even.
inline Vec<float> to_float(Vec<int32_t> x) {
  return Vec<float>::from_raw(wasm_f32x4_convert_i32x4(x.raw()));
}
inline Vec<float> to_float(Vec<uint32_t> x) {
  return Vec<float>::from_raw(wasm_f32x4_convert_u32x4(x.raw()));
}
inline float to_float(int32_t x) { return static_cast<float>(x); }

// Truncates and saturates; NaN gives 0. Seven instructions on x64: where the range is known, adding
// 1.5 * 2^23 and reading the low bits is faster.
inline Vec<int32_t> to_int32(Vec<float> x) {
  return Vec<int32_t>::from_raw(wasm_i32x4_trunc_sat_f32x4(x.raw()));
}

// The lanes of `low` and then of `high`, converted in the same way.
inline Vec<int32_t> to_int32(Vec<double> low, Vec<double> high) {
  return shuffle<0, 1, 4, 5>(Vec<int32_t>::from_raw(wasm_i32x4_trunc_sat_f64x2_zero(low.raw())),
                             Vec<int32_t>::from_raw(wasm_i32x4_trunc_sat_f64x2_zero(high.raw())));
}
inline Vec<uint32_t> to_uint32(Vec<double> low, Vec<double> high) {
  return shuffle<0, 1, 4, 5>(Vec<uint32_t>::from_raw(wasm_u32x4_trunc_sat_f64x2_zero(low.raw())),
                             Vec<uint32_t>::from_raw(wasm_u32x4_trunc_sat_f64x2_zero(high.raw())));
}

// The two low lanes, exactly.
inline Vec<double> to_double(Vec<int32_t> x) {
  return Vec<double>::from_raw(wasm_f64x2_convert_low_i32x4(x.raw()));
}
inline Vec<double> to_double(Vec<uint32_t> x) {
  return Vec<double>::from_raw(wasm_f64x2_convert_low_u32x4(x.raw()));
}

// The low or the high half of the lanes, at twice the width and with the same values.
#define OPLANE_WIDEN(Narrow, Wide, wide_shape, narrow_shape)                             \
  inline Vec<Wide> widen_low(Vec<Narrow> x) {                                            \
    return Vec<Wide>::from_raw(wasm_##wide_shape##_extend_low_##narrow_shape(x.raw()));  \
  }                                                                                      \
  inline Vec<Wide> widen_high(Vec<Narrow> x) {                                           \
    return Vec<Wide>::from_raw(wasm_##wide_shape##_extend_high_##narrow_shape(x.raw())); \
  }

OPLANE_WIDEN(int8_t, int16_t, i16x8, i8x16)
OPLANE_WIDEN(uint8_t, uint16_t, u16x8, u8x16)
OPLANE_WIDEN(int16_t, int32_t, i32x4, i16x8)
OPLANE_WIDEN(uint16_t, uint32_t, u32x4, u16x8)
OPLANE_WIDEN(int32_t, int64_t, i64x2, i32x4)
OPLANE_WIDEN(uint32_t, uint64_t, u64x2, u32x4)

#undef OPLANE_WIDEN

inline Vec<double> widen_low(Vec<float> x) {
  return Vec<double>::from_raw(wasm_f64x2_promote_low_f32x4(x.raw()));
}
inline Vec<double> widen_high(Vec<float> x) { return widen_low(shuffle<2, 3, 2, 3>(x, x)); }

inline Vec<uint32_t> to_uint32(Vec<float> x) {
#ifdef __wasm_simd128__
  return Vec<uint32_t>::from_raw(wasm_u32x4_trunc_sat_f32x4(x.raw()));
#else
  // SIMDe's SSE2 version of that instruction gives 2^31 for everything from 2^31 to 2^32.
  return to_uint32(widen_low(x), widen_high(x));
#endif
}

// The lanes of `low` and then of `high`, rounded to nearest even.
inline Vec<float> narrow(Vec<double> low, Vec<double> high) {
  return shuffle<0, 1, 4, 5>(Vec<float>::from_raw(wasm_f32x4_demote_f64x2_zero(low.raw())),
                             Vec<float>::from_raw(wasm_f32x4_demote_f64x2_zero(high.raw())));
}

// The lanes of `low` and then of `high`, clamped to To, an integer of half the width.
template <std::integral To, std::signed_integral From>
  requires(2 * sizeof(To) == sizeof(From) && sizeof(To) <= 2)
Vec<To> narrow_saturating(Vec<From> low, Vec<From> high) {
  if constexpr (std::is_same_v<To, int8_t>) {
    return Vec<To>::from_raw(wasm_i8x16_narrow_i16x8(low.raw(), high.raw()));
  } else if constexpr (std::is_same_v<To, uint8_t>) {
    return Vec<To>::from_raw(wasm_u8x16_narrow_i16x8(low.raw(), high.raw()));
  } else if constexpr (std::is_same_v<To, int16_t>) {
    return Vec<To>::from_raw(wasm_i16x8_narrow_i32x4(low.raw(), high.raw()));
  } else {
    return Vec<To>::from_raw(wasm_u16x8_narrow_i32x4(low.raw(), high.raw()));
  }
}

template <size_t Width>
Mask<Width / 2> narrow(Mask<Width> low, Mask<Width> high) {
  if constexpr (Width == 8) {
    return {even_lanes(Vec<float>::from_raw(low.raw), Vec<float>::from_raw(high.raw)).raw()};
  } else {
    return {wasm_i8x16_narrow_i16x8(low.raw, high.raw)};
  }
}

template <size_t Width>
Mask<2 * Width> widen_low(Mask<Width> mask) {
  const auto lanes = Vec<UnsignedOfWidth<Width>>::from_raw(mask.raw);
  return {zip_low(lanes, lanes).raw()};
}

template <size_t Width>
Mask<2 * Width> widen_high(Mask<Width> mask) {
  const auto lanes = Vec<UnsignedOfWidth<Width>>::from_raw(mask.raw);
  return {zip_high(lanes, lanes).raw()};
}

// Sixteen truths take `Width` masks of that width. This gives the one at `index`.
template <size_t Width>
Mask<Width> spread(Mask<1> truths, size_t index) {
  if constexpr (Width == 1) {
    return truths;
  } else {
    const Mask<Width / 2> half = spread<Width / 2>(truths, index / 2);
    return index % 2 == 0 ? widen_low(half) : widen_high(half);
  }
}

// The reverse of spread: joins `mask_at(0)` to `mask_at(Width - 1)`.
template <size_t Width, size_t kTo = 1>
[[gnu::always_inline]] inline Mask<kTo> gather_truths(const auto& mask_at, size_t index = 0) {
  if constexpr (kTo == Width) {
    return mask_at(index);
  } else {
    const auto low = gather_truths<Width, 2 * kTo>(mask_at, 2 * index);
    return narrow(low, gather_truths<Width, 2 * kTo>(mask_at, 2 * index + 1));
  }
}

}  // namespace oplane::simd
