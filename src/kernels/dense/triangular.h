#pragma once

#include "kernels/dense/methods.h"

namespace oplane::kernels::dense {

// The rows or columns that a blocked method takes at a time.
inline constexpr size_t kPanel = 32;

// Replaces `x`, which has dense rows, by the solution of `triangle` y = x. `part` is kUpper or
// kLower, or with ones on the diagonal kAbove or kBelow.
template <class T>
Job solve_triangular(Work& work, Matrix<T> triangle, unsigned part, Matrix<T> x);

// The number, from 1, of the first zero on the diagonal, or else 0.
template <class T>
int32_t first_zero_pivot(const Matrix<T>& matrix) {
  for (size_t i = 0; i < matrix.rows; ++i) {
    if (matrix.stored(i, i) == T{}) return static_cast<int32_t>(i + 1);
  }
  return 0;
}

}  // namespace oplane::kernels::dense
