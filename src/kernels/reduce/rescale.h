// For sums of floats that overflow or underflow on the way to a result that fits. Such a result is
// noticed afterwards, and found again from elements that are scaled by a power of two.
#pragma once

#include "kernels/kernel.h"

namespace oplane::kernels {

// What may have gone wrong with a result. A set of them is their bitwise OR.
enum Doubt : uint8_t {
  kNoDoubt = 0,
  kOverflow = 1,   // It is not finite.
  kUnderflow = 2,  // It is the root of a sum so small that its terms may have lost digits.
};

// The squares under a root above this lose less to underflow than to rounding, even 2^32 of them.
template <class T>
inline constexpr auto kLeastSureRoot = static_cast<T>(sizeof(T) == 4 ? 0x1p-45 : 0x1p-450);

// Each function takes `n` reals.
struct RescaleKernel {
  // Scales elements as the doubt calls for, and squares them if asked. `out` may equal `in`.
  void (*terms)(size_t n, const std::byte* in, Doubt doubt, bool squares, std::byte* out) noexcept;
  bool (*has_doubt)(size_t n, const std::byte* results, Doubt doubt) noexcept;
  // Replaces the results that have the doubt by those found again, scaled back `degree` times.
  void (*mend)(size_t n, const std::byte* again, Doubt doubt, int degree,
               std::byte* results) noexcept;
};

// For float32 or float64.
const RescaleKernel& rescale(DType dtype, Engine engine);

}  // namespace oplane::kernels
