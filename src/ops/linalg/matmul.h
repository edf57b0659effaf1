#pragma once

#include "core/promotion.h"
#include "lowering/builder.h"

namespace oplane {

// The dtype to multiply in. Integers wrap alike whatever their sign, and narrow ones keep the low
// bits of a wider sum.
constexpr DType accumulator_of(DType dtype) {
  if (!kIntegers.contains(dtype)) return compute_type_of(dtype);
  return width_of(dtype) == 8 ? DType::kInt64 : DType::kInt32;
}

// The same, so that nothing wraps or overflows that a `result` could hold.
inline DType accumulator_for(DType input, DType result) {
  if (kIntegers.contains(result)) return accumulator_of(result);
  if (kIntegers.contains(input)) return DType::kFloat64;
  return promote_types(accumulator_of(input), real_of(result));
}

// The product of [..., m, k] and [..., k, n], which have the same batch shape and any strides.
// It is computed in `dtype`, one that kernels::matmul takes, and so is the result.
// The inner size may be late, and so may one dimension of the result.
View multiply_matrices(Builder& builder, const View& a, const View& b, DType dtype);

// The same for two matrices, in a step that the elementwise work on the product can join.
View multiply_and_hand_on(Builder& builder, const View& a, const View& b, DType dtype);

// The sums of products along the last dimension, which goes. The two have one rank and one dtype,
// and broadcast. The result's dtype may be wider.
View dot_rows(Builder& builder, const View& x, const View& y);

}  // namespace oplane
