// Singular values. The matrix or its adjoint, whichever is wide, is made square by an LQ
// factorisation, and then real and bidiagonal by reflections from both sides.
#include <cmath>

#include "kernels/dense/householder.h"
#include "kernels/dense/iteration.h"

namespace oplane::kernels::dense {
namespace {

// Decomposes `square` as left^H diag(values) right, if those are not empty.
template <class T>
Job decompose_square(Work& work, Matrix<T> square, Matrix<T> left, Matrix<T> right,
                     Problem& problem, double scale) {
  const size_t n = square.rows;
  const Reflections<T> rows(work, square);
  const Reflections<T> columns(work, work.matrix<T>(n - 1, n - 1));
  for (size_t j = 0; j < n; ++j) {
    rows.make(work, j);
    if (j + 1 == n) break;
    co_await Reflect<T>(work, square.block(j + 1, j), square[j] + j, rows.taus[j]);
    co_await reflect_column<T>(work, square.block(j + 1, j), columns, j);
  }
  if (!left.empty()) {
    co_await form_inner_q(work, left, columns);
    co_await multiply_by_q(work, right, rows, true);
  }
  // The bidiagonal is a lower one, and so the transpose of what a Band describes.
  co_await diagonalise(work, {n, rows.betas, columns.betas, right, left}, true, problem.info);
  copy_now(row_of(rows.betas, n), problem.out[1], scale);
}

template <class T>
Job svd(Work& work, Problem& problem) {
  const bool is_tall = problem.in[0].rows >= problem.in[0].columns;
  const Grid input = is_tall ? problem.in[0].adjoint() : problem.in[0];
  const Grid right_out = is_tall ? problem.out[0].adjoint() : problem.out[2];
  const size_t n = input.rows;
  const Matrix<T> wide = work.matrix<T>(n, input.columns);
  co_await Copy(input, wide);
  const double scale = bring_into_range(wide);
  if (std::isnan(scale)) {
    problem.info = Problem::kNotFinite;
    co_return;
  }

  const bool has_vectors = !right_out.empty();
  const Matrix<T> left = has_vectors ? work.matrix<T>(n, n) : Matrix<T>();
  const Matrix<T> right = has_vectors ? work.matrix<T>(right_out.rows, wide.columns) : Matrix<T>();
  const Reflections<T> q(work, wide);
  Matrix<T> square = wide;
  if (n < wide.columns) {
    co_await factor_lq(work, q);
    square = work.matrix<T>(n, n);
    co_await Copy(wide, square, kBelow);
    for (size_t j = 0; j < n; ++j) square[j][j] = from_real<T>(q.betas[j]);
  }
  co_await identity(right);
  if (n > 0)
    co_await decompose_square<T>(work, square, left, right.block(0, 0, n, n), problem, scale);
  if (has_vectors && n < wide.columns) co_await multiply_by_q(work, right, q, false);
  // Each is written along the rows of its output.
  co_await Copy(is_tall ? right.adjoint() : left.adjoint(), problem.out[0]);
  co_await Copy(is_tall ? left : right, problem.out[2]);
}

}  // namespace

constinit const Method kSvd = {
    "svd", svd<double>, svd<Z>, [](const Problem& problem, DType dtype) {
      const Sizes a(problem, dtype);
      const int64_t n = a.shorter;
      const auto vectors =
          static_cast<int64_t>(std::max(problem.out[0].columns, problem.out[2].rows));
      const int64_t squares = 1 + (vectors > 0 ? 1 : 0) + (n < a.longer ? 1 : 0);
      return Needs{
          a.matrix(n + vectors + 1, a.longer) + squares * a.matrix(n + 1, n) +
              Sizes::vectors(8, n) +
              std::max(bytes_for_reflecting(a, std::max(n, vectors)), bytes_for_diagonalising(n)),
          a.product(2 * n + 8 * vectors + 64)};
    }};

}  // namespace oplane::kernels::dense
