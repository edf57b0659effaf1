// The kernel tables of exponentials, logarithms, hyperbolic functions and powers.
#pragma once

#include "kernels/kernel.h"

namespace oplane::kernels {

extern const MapKernels kExp;
extern const MapKernels kLog;

}  // namespace oplane::kernels
