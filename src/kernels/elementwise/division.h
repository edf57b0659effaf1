// Division to a whole quotient, for integers of 32 and 64 bits and for floats. An integer divided
// by 0 gives 0, as quotient and as remainder, and the lowest one divided by -1 wraps.
#pragma once

#include "kernels/kernel.h"

namespace oplane::kernels {

// The quotient rounded towards zero (integers only), and its remainder.
extern const MapKernels kTruncDivide;
extern const MapKernels kFmod;

// The quotient rounded down, and its remainder.
extern const MapKernels kFloorDivide;
extern const MapKernels kRemainder;

}  // namespace oplane::kernels
