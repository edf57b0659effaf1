// Reflections H = I - tau v^H v, where the row v starts with 1. They multiply from the right, so
// that they run along dense rows.
#pragma once

#include "kernels/dense/triangular.h"

namespace oplane::kernels::dense {

// Reflections whose v are the rows of `vectors`, each from the diagonal on.
template <class T>
struct Reflections {
  Reflections(Work& work, const Matrix<T>& rows)
      : vectors(rows), taus(work.take<T>(rows.rows)), betas(work.take<double>(rows.rows)) {}

  // Replaces row j, from the diagonal on, by the v of the H that takes it to (beta, 0, ...).
  void make(const Work& work, size_t j) const {
    betas[j] = make_reflection(work, vectors[j] + j, vectors.columns - j, taus[j]);
  }

  Matrix<T> vectors;
  T* taus;
  double* betas;
};

// The same for `length` elements. Returns beta.
template <class T>
double make_reflection(const Work& work, T* x, size_t length, T& tau) noexcept;

// The 2-norm, whatever the elements' size.
template <class T>
double norm_of(const Work& work, const T* x, size_t length) noexcept;

// c = c H.
template <class T>
struct Reflect : Tasks {
  Reflect(const Work& work, const Matrix<T>& rows, const T* vector, T factor) noexcept;

  const RowKernels<T>& kernels;
  Matrix<T> c;
  const T* v;
  T tau;
  size_t step;
};

// y = -v c.
template <class T>
struct Combine : Tasks {
  Combine(const Work& work, const Matrix<T>& rows, const T* vector, T* result) noexcept;

  const RowKernels<T>& kernels;
  Matrix<T> c;
  const T* v;
  T* y;
};

// Makes reflection j of `left` from the first column of `block`, and multiplies the other columns
// by its adjoint from the left, which would leave the first as (beta, 0, ...).
template <class T>
Job reflect_column(Work& work, Matrix<T> block, const Reflections<T>& left, size_t j);

// Turns the vectors of `q`, which have no more rows than columns, into L Q. Q is the product of the
// reflections' adjoints, the last first. L lies below the diagonal, and in the betas.
template <class T>
Job factor_lq(Work& work, const Reflections<T>& q);

// c = c Q. If `c` holds rows of the identity, that saves a third of the work.
template <class T>
Job multiply_by_q(Work& work, Matrix<T> c, const Reflections<T>& q, bool is_identity);

// Makes `square` the Q of reflections that leave its first row and column alone.
template <class T>
Job form_inner_q(Work& work, Matrix<T> square, const Reflections<T>& q);

// What the last three take for reflections of a matrix of that size, and a `c` of `rows`.
int64_t bytes_for_reflecting(const Sizes& sizes, int64_t rows);

}  // namespace oplane::kernels::dense
