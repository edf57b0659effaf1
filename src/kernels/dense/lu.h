#pragma once

#include "kernels/dense/triangular.h"

namespace oplane::kernels::dense {

// Replaces `x` by the solution of a y = x, where `columns` is the transpose of a, and is
// overwritten. Both have dense rows. It sets `info` at a zero pivot.
template <class T>
Job solve_system(Work& work, Matrix<T> columns, Matrix<T> x, int32_t& info);

}  // namespace oplane::kernels::dense
