#pragma once

#include "kernels/kernel.h"

namespace oplane::kernels {

// Integers and bool.
extern const MapKernels kBitwiseAnd;
extern const MapKernels kBitwiseOr;
extern const MapKernels kBitwiseXor;
extern const MapKernels kBitwiseNot;

// Integers. A count that is negative, or not below the width, shifts every bit out.
extern const MapKernels kLeftShift;
extern const MapKernels kRightShift;

}  // namespace oplane::kernels
