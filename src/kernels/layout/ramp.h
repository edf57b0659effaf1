#pragma once

#include "kernels/kernel.h"

namespace oplane::kernels {

// (i, start, step): start + i * step in float64, rounded to float32. A map's inputs share a dtype,
// here int32, so `start` and `step` each come as two scalars: the low and the high word.
extern const MapKernels kRamp;

}  // namespace oplane::kernels
