// The QR iterations that make a real tridiagonal or bidiagonal matrix diagonal.
#pragma once

#include "kernels/dense/methods.h"

namespace oplane::kernels::dense {

// The diagonal `d` of n elements, the n - 1 beside it, and the matrices whose rows follow its
// rotations. Those have dense rows, real or complex, or else are empty.
struct Band {
  size_t n;
  double* d;
  double* e;
  // A symmetric matrix has only the first.
  Grid left;
  Grid right;
};

// Leaves the eigenvalues in `d`, ascending, or for an upper bidiagonal matrix the singular values,
// descending. It sets `info` if it does not converge.
Job diagonalise(Work& work, Band band, bool is_bidiagonal, int32_t& info);

int64_t bytes_for_diagonalising(int64_t n);

}  // namespace oplane::kernels::dense
