// Arithmetic kernels. Integers wrap.
#pragma once

#include "kernels/kernel.h"

namespace oplane::kernels {

// Every dtype. On bool, they are OR and AND.
extern const MapKernels kAdd;
extern const MapKernels kMul;

// Every dtype but bool.
extern const MapKernels kSub;
extern const MapKernels kNeg;

// Signed integers, floats and complex, which gives a real result.
extern const MapKernels kAbs;

// Floats and complex.
extern const MapKernels kDiv;
extern const MapKernels kSqrt;
extern const MapKernels kLerp;      // (from, to, weight)
extern const MapKernels kNanToNum;  // (x, for NaN, for infinity, for -infinity), part by part.

// Every real dtype. NaN wins, and -0 is below +0.
extern const MapKernels kMaximum;
extern const MapKernels kMinimum;

// (x, low, high), for the everyday dtypes: uint8, int32 and floats.
extern const MapKernels kClamp;  // For bounds that are not NaN.
extern const MapKernels kClampOrNan;

// Floats.
extern const MapKernels kFrac;
extern const MapKernels kFloor;
extern const MapKernels kCeil;
extern const MapKernels kTrunc;
extern const MapKernels kRound;  // Ties go to even.
extern const MapKernels kSign;   // 0 for NaN.
extern const MapKernels kRelu;
extern const MapKernels kCopysign;

}  // namespace oplane::kernels
