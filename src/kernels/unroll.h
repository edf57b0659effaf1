// Kernels say how far each loop unrolls, since the compiler's choice costs download size.
#pragma once

#include <cstddef>

// Goes before a loop that must stay as it is written.
#ifdef __clang__
#define OPLANE_KEEP_ROLLED _Pragma("clang loop unroll(disable)")
#else
#define OPLANE_KEEP_ROLLED
#endif

namespace oplane::kernels {

// Calls `body(0)` to `body(kCount - 1)` with no loop left in the code.
template <size_t kCount>
[[gnu::always_inline]] inline void unrolled(const auto& body) {
#pragma GCC unroll 16
  for (size_t i = 0; i < kCount; ++i) body(i);
}

}  // namespace oplane::kernels
