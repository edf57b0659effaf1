#pragma once

#include "kernels/kernel.h"

namespace oplane::kernels {

// out[i] = row[positions[i]], for positions known to be in range.
using TakeFunction = void (*)(size_t n, const std::byte* row, const uint32_t* positions,
                              std::byte* out) noexcept;

// For elements of 1, 2, 4 or 8 bytes.
TakeFunction take(size_t width);

}  // namespace oplane::kernels
