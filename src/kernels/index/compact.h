#pragma once

#include "kernels/kernel.h"

namespace oplane::kernels {

// Masked selection of elements of 1, 2, 4, 8 or 16 bytes.
CompactFunction compact(size_t width, Engine engine);

}  // namespace oplane::kernels
