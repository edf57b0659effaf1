#pragma once

#include "kernels/kernel.h"

namespace oplane::kernels {

// The cross products of `count` dense triples of float32 or int32, at least one. `out` is apart.
void cross_triples(DType dtype, size_t count, const void* x, const void* y, void* out) noexcept;

}  // namespace oplane::kernels
