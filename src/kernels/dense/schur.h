// The steps from a square matrix to a triangular one with its eigenvalues.
#pragma once

#include "kernels/dense/methods.h"

namespace oplane::kernels::dense {

// Swaps rows and columns so that eigenvalues which can be read off lie at the ends, and scales the
// rest by powers of 2 so that each row is about as large as its column. Element i of an eigenvector
// is then to be multiplied by `factors[i]`, and belongs at `places[i]`.
template <class T>
Job balance(Work& work, Matrix<T> a, uint32_t* places, double* factors);

// Replaces `h` by z h z^H, which is triangular but for 2 x 2 blocks on its diagonal; without `z`,
// only those blocks are right. Both have a spare row and column of zeros. `spare` is overwritten.
template <class T>
Job reduce_to_blocks(Work& work, Matrix<T> h, Matrix<T> z, Matrix<T> spare, int32_t& info);

// The eigenvalues of [a, b; c, d]. The first is d + offset, and (offset, c) is its eigenvector.
struct BlockValues {
  Z first;
  Z second;
  Z offset;
};
BlockValues values_of_block(Z a, Z b, Z c, Z d) noexcept;

inline Z as_complex(double x) { return {x, 0}; }
inline Z as_complex(Z z) { return z; }

template <class T>
BlockValues values_of_block(const Matrix<T>& h, size_t i) {
  return values_of_block(as_complex(h[i][i]), as_complex(h[i][i + 1]), as_complex(h[i + 1][i]),
                         as_complex(h[i + 1][i + 1]));
}

}  // namespace oplane::kernels::dense
