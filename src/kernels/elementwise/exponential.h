// The kernel tables of exponentials, logarithms, hyperbolic functions and powers.
#pragma once

#include "kernels/kernel.h"

namespace oplane::kernels {

// Floats and complex.
extern const MapKernels kExp;
extern const MapKernels kExp2;
extern const MapKernels kExpm1;
extern const MapKernels kSigmoid;
extern const MapKernels kSilu;
extern const MapKernels kLog;
extern const MapKernels kLog1p;
extern const MapKernels kLog2;
extern const MapKernels kLog10;
extern const MapKernels kSinh;
extern const MapKernels kCosh;
extern const MapKernels kTanh;
extern const MapKernels kAsinh;
extern const MapKernels kAcosh;
extern const MapKernels kAtanh;
extern const MapKernels kLogAddExp;

// Every dtype but bool. Integers wrap.
extern const MapKernels kPow;

}  // namespace oplane::kernels
