#pragma once

#include "kernels/kernel.h"

namespace oplane::kernels {

// Gather, scatter, fill and transpose for elements of 1, 2, 4, 8 or 16 bytes.
CopyFunction copy(size_t width, Engine engine);

}  // namespace oplane::kernels
