// The kernel tables of the elementwise operators.
#pragma once

#include "kernels/kernel.h"

namespace oplane::kernels {

extern const MapKernels kLog1p;

}  // namespace oplane::kernels
