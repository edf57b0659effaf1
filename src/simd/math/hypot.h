#pragma once

#include "simd/functions.h"

namespace oplane::simd {

// sqrt(a^2 + b^2), even where the squares overflow or underflow.
template <Float V>
[[gnu::always_inline]] inline V hypot(V a, V b) {
  using T = LaneOf<V>;
  constexpr auto kScale = static_cast<T>(sizeof(T) == 4 ? 0x1p100 : 0x1p700);
  constexpr T kInfinity = Limits<V>::infinity();

  const V norm = a * a + b * b;
  const auto tiny = norm < 1 / kScale;
  const auto huge = !(norm < kInfinity);
  if (!any(tiny || huge)) [[likely]] {
    return sqrt(norm);
  }
  const V scale = select(tiny, V(kScale), select(huge, V(1 / kScale), V(1)));
  const V x = a * scale;
  const V y = b * scale;
  // An infinity wins even over NaN.
  return select(isinf(a) || isinf(b), V(kInfinity), sqrt(x * x + y * y) / scale);
}

}  // namespace oplane::simd
