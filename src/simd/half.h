// float16 and bfloat16, held as bits in the low half of 32-bit lanes. Narrowing rounds to nearest
// even, and NaN stays NaN. No step does arithmetic on a subnormal that was not one already.
#pragma once

#include "simd/functions.h"

namespace oplane::simd {

struct Float16 {
  uint16_t bits;

  template <Integer I, class V = WithLanes<I, float>>
  static V decode(I half) {
    constexpr int32_t kBiasGap = (127 - 15) << 23;
    const I magnitude = (half & 0x7FFF) << 13;
    const I all_ones_exponent = keep_if(magnitude > (0x7BFF << 13), I(kBiasGap));
    const V normal = reinterpret<float>(magnitude + kBiasGap + all_ones_exponent);
    // Read as a normal number, a subnormal is half its value plus 2^-15.
    const V value = min(normal, normal + normal - 0x1p-14F);
    return reinterpret<float>(to_signed_bits(value) | ((half >> 15) << 31));
  }

  template <Float V, class I = WithLanes<V, int32_t>>
  static I encode(V x) {
    constexpr int32_t kSmallestNormal = (127 - 14) << 23;
    const V magnitude = min(V(65536.0F), abs(x));  // Encodes as infinity, and replaces NaN.
    const I exponent = max(to_signed_bits(magnitude) & 0x7F800000, kSmallestNormal);
    // Adding a number 2^13 times larger rounds away the 13 bits that do not fit.
    const I rounder = exponent + (13 << 23);
    const I significand = to_signed_bits(magnitude + reinterpret<float>(rounder)) - rounder;
    const I sign = (to_signed_bits(x) >> 16) & 0x8000;
    return (significand + ((exponent - kSmallestNormal) >> 13)) | keep_if(isnan(x), I(0x200)) |
           sign;
  }
};

struct BFloat16 {
  uint16_t bits;

  template <Integer I, class V = WithLanes<I, float>>
  static V decode(I half) {
    return reinterpret<float>(half << 16);
  }

  template <Float V, class I = WithLanes<V, int32_t>>
  static I encode(V x) {
    const auto bits = to_bits(x);
    const auto rounded = bits + 0x7FFFU + ((bits >> 16) & 1U);
    return to_signed_bits(select(isnan(x), bits | 0x400000U, rounded) >> 16);
  }
};

template <class T>
concept Half = std::is_same_v<T, Float16> || std::is_same_v<T, BFloat16>;

}  // namespace oplane::simd
