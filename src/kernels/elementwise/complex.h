#pragma once

#include "kernels/kernel.h"

namespace oplane::kernels {

// Interleaves its inputs. It computes nothing, so float16 has a kernel of its own.
extern const MapKernels kComplex;
extern const MapKernels kConj;

}  // namespace oplane::kernels
