// What can be computed from one matrix, and from what goes with it.
#pragma once

#include <array>

#include "kernels/dense/work.h"

namespace oplane::kernels::dense {

// Each method says what its inputs and outputs are. An output that is not wanted is empty.
struct Problem {
  enum Flag : uint8_t { kIsUpper = 1, kHasUnitDiagonal = 2, kIsAdjoint = 4, kKeepsRows = 8 };
  // What `info` may be besides 0 and the number, from 1, of a pivot that failed.
  enum Failure : int8_t { kNotFinite = -1, kNotConverged = -2, kBadPivots = -3 };

  std::array<Grid, 3> in;
  std::array<Grid, 3> out;
  unsigned flags = 0;
  int32_t info = 0;

  bool has(Flag flag) const { return (flags & flag) != 0; }
};

// Of a problem, with its grids' sizes but not their data.
struct Needs {
  // For its matrices and vectors.
  int64_t bytes;
  // Roughly the multiplications.
  double cost;
};

struct Method {
  const char* name;
  Job (*real)(Work& work, Problem& problem);
  Job (*complex)(Work& work, Problem& problem);
  // `dtype` is the one that it computes in.
  Needs (*needs)(const Problem& problem, DType dtype);
};

// a -> its factor. It reads the lower triangle and gives one, or with kIsUpper the upper.
extern const Method kCholesky;
// a -> L and U packed in one matrix, and a row of int32 pivots from 1. kKeepsRows does not pivot.
extern const Method kLuFactor;
// a -> P, L and U, likewise.
extern const Method kLu;
// a -> the determinant, its sign, and the logarithm of its modulus.
extern const Method kDeterminant;
// a, b -> x with a x = b. Without b, the inverse.
extern const Method kSolve;
// The packed factors, b, the pivots -> x. With kIsAdjoint, for the factorised matrix's adjoint.
extern const Method kLuSolve;
// a triangle (kIsUpper, kHasUnitDiagonal), b -> x.
extern const Method kSolveTriangular;
// a -> Q and R, with as many columns and rows as they have.
extern const Method kQr;
// a -> U, a row of singular values, and V^H.
extern const Method kSvd;
// A Hermitian matrix's lower triangle (or kIsUpper) -> a row of eigenvalues, and the eigenvectors.
extern const Method kEigh;
// a -> the same, both complex.
extern const Method kEig;
// a -> its exponential.
extern const Method kExponential;

// The size of a problem's first input, and sums for a Method's `needs`.
struct Sizes {
  Sizes(const Problem& problem, DType working) noexcept;

  int64_t matrix(int64_t height, int64_t width) const {
    return Work::bytes_for(height, width, dtype);
  }
  // Of any element type.
  static int64_t vectors(int64_t count, int64_t length) {
    return count * (length + 1) * int64_t{kMaxWidth};
  }
  // That of multiplying the input by a matrix with `width` columns.
  double product(int64_t width) const;

  int64_t rows;
  int64_t columns;
  int64_t shorter;
  int64_t longer;
  DType dtype;
};

}  // namespace oplane::kernels::dense
