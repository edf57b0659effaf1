#pragma once

#include "kernels/kernel.h"

namespace oplane::kernels {

// The softmax, or its logarithm, of each of `rows` adjacent rows of `n` elements. Both counts are
// positive, and `out` may equal `in`.
using SoftmaxFunction = void (*)(size_t rows, size_t n, const std::byte* in, bool takes_log,
                                 std::byte* out) noexcept;

// For the AI Core, in float32 or float64.
SoftmaxFunction softmax(DType dtype);

}  // namespace oplane::kernels
