#pragma once

#include "kernels/kernel.h"

namespace oplane::kernels {

// The softmax, or its logarithm, of one row whose greatest element is at `greatest`. `n` is any
// positive count, and `out` may equal `in`.
using SoftmaxFunction = void (*)(size_t n, const std::byte* in, const std::byte* greatest,
                                 bool takes_log, std::byte* out) noexcept;

// For the AI Core, in float32 or float64.
SoftmaxFunction softmax(DType dtype);

}  // namespace oplane::kernels
