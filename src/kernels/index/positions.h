// Kernels about the positions at which a mask is true.
#pragma once

#include "core/dims.h"
#include "kernels/kernel.h"

namespace oplane::kernels {

// How many of `n` bytes are not zero.
size_t count_true(size_t n, const std::byte* mask, Engine engine);

// Writes a row of int64 coordinates for each of `n` row-major positions, which it overwrites.
// The shape is not empty, has a rank of 1 or more, and its first size does not matter.
void unravel(size_t n, uint32_t* positions, const Dims& shape, std::byte* out);

}  // namespace oplane::kernels
