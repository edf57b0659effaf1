#pragma once

#include "kernels/kernel.h"

namespace oplane::kernels {

// From int32, int64, float32 and float64 to unsigned integers of the same width and order. The two
// zeros get one key, and every NaN gets the largest.
extern const MapKernels kSortKey;

}  // namespace oplane::kernels
