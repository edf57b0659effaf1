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

// Each function takes `n` reals.
struct RescaleKernel {
  // Scales elements as the doubt calls for, and squares them if asked. `out` may equal `in`.
  void (*terms)(size_t n, const std::byte* in, Doubt doubt, bool squares, std::byte* out) noexcept;
  uint8_t (*doubts)(size_t n, const std::byte* results) noexcept;
  // Replaces the results that have the doubt by those found again, scaled back `degree` times.
  void (*mend)(size_t n, const std::byte* again, Doubt doubt, int degree,
               std::byte* results) noexcept;
};

// For float32 or float64.
const RescaleKernel& rescale(DType dtype, Engine engine);

}  // namespace oplane::kernels
