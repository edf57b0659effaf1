// The kernel tables of the elementwise operators.
#pragma once

#include "kernels/kernel.h"

namespace oplane::kernels {

extern const MapKernels kLog1p;
extern const MapKernels kBitwiseOr;
// Interleaves its inputs. It computes nothing, so float16 has a kernel of its own.
extern const MapKernels kComplex;

}  // namespace oplane::kernels
