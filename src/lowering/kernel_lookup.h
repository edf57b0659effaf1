#pragma once

#include "kernels/kernel.h"

namespace oplane {

// The kernel for `dtype`, or else for its compute type. Null if there is neither.
inline const MapKernel* find_kernel(const Primitive& primitive, DType dtype) {
  const MapKernel* found = nullptr;
  for (const MapKernel& kernel : primitive.kernels) {
    if (kernel.compute == dtype) return &kernel;
    if (kernel.compute == compute_type_of(dtype)) found = &kernel;
  }
  return found;
}

// The dtype of its result for operands of `dtype`: halves that borrow a kernel get halves back.
inline DType result_of(const MapKernel& kernel, DType dtype) {
  if (kernel.compute == dtype) return kernel.result;
  if (kernel.result == DType::kFloat32) return real_of(dtype);
  return kernel.result == DType::kComplex64 ? complex_of(dtype) : kernel.result;
}

}  // namespace oplane
