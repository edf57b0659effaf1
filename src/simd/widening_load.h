#pragma once

#include "simd/convert.h"

namespace oplane::simd {

// Two 32-bit elements as 64-bit lanes with the same values.
template <class T>
  requires(std::is_same_v<T, int32_t> || std::is_same_v<T, float>)
auto load_widened(const void* from) {
  if constexpr (std::is_same_v<T, int32_t>) {
    return Vec<int64_t>::from_raw(wasm_i64x2_load32x2(from));
  } else {
    return widen_low(Vec<T>::template load_low<8>(from));
  }
}

}  // namespace oplane::simd
