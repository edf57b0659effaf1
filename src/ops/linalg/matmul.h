#pragma once

#include "lowering/builder.h"

namespace oplane {

// The product of [..., m, k] and [..., k, n], which have the same batch shape and any strides.
// It is computed in `dtype`, one that kernels::matmul takes, and so is the result.
View multiply_matrices(Builder& builder, const View& a, const View& b, DType dtype);

}  // namespace oplane
