// The kernel tables of the error and gamma functions, and of GELU.
#pragma once

#include "kernels/kernel.h"

namespace oplane::kernels {

extern const MapKernels kErf;
extern const MapKernels kErfc;
extern const MapKernels kLgamma;
extern const MapKernels kGelu;
extern const MapKernels kGeluTanh;

}  // namespace oplane::kernels
