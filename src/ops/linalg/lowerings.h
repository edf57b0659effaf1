// The lowerings that the records in operators.cpp name.
#pragma once

#include "lowering/family.h"

namespace oplane::ops {

inline constexpr DTypeSet kFactorised = {DType::kFloat32, DType::kFloat64, DType::kComplex64,
                                         DType::kComplex128};

// products.cpp
Lowering matmul, dot, bmm, mv, addmm, outer, kron, cross, vecdot, cdist;

// einsum.cpp
Lowering einsum, tensordot, inner;
// factorisations.cpp
Lowering cholesky, cholesky_ex, lu, lu_factor, qr, svd, svdvals, eigh, eigvalsh, eig, eigvals;
// solving.cpp
Lowering solve, solve_ex, solve_triangular, cholesky_solve, lu_solve, inv, inv_ex, pinv, lstsq,
    matrix_rank;
// derived.cpp
Lowering det, slogdet, matrix_exp, matrix_power, trace, matrix_norm, cond;

}  // namespace oplane::ops
