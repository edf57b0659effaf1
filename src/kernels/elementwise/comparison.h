// Kernels that give bools or take them.
#pragma once

#include "kernels/kernel.h"

namespace oplane::kernels {

// Every dtype.
extern const MapKernels kEq;
extern const MapKernels kNe;
extern const MapKernels kWhere;  // Its first input is a condition.

// Every real dtype. For > and >=, swap the operands.
extern const MapKernels kLt;
extern const MapKernels kLe;

// (a, b, rtol, atol), for floats and complex.
extern const MapKernels kIsClose;

// Floats.
extern const MapKernels kIsNan;
extern const MapKernels kIsInf;
extern const MapKernels kIsFinite;
extern const MapKernels kSignbit;

// bool.
extern const MapKernels kLogicalAnd;
extern const MapKernels kLogicalOr;
extern const MapKernels kLogicalXor;
extern const MapKernels kLogicalNot;

}  // namespace oplane::kernels
