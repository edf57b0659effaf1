// Hermitian eigenproblems: reflections make the matrix real and tridiagonal.
#include <cmath>

#include "kernels/dense/householder.h"
#include "kernels/dense/iteration.h"

namespace oplane::kernels::dense {
namespace {

// With H from row j, H^H A H = A - v^H w - w^H v for the rest. `pair` is room for v and w.
template <class T>
Job tridiagonalise(Work& work, Matrix<T> a, const Reflections<T>& q, Matrix<T> pair) {
  for (size_t j = 0; j + 1 < a.rows; ++j) {
    q.make(work, j);
    const T tau = q.taus[j];
    if (tau == T{}) continue;
    const Matrix<T> rest = a.block(j + 1, j + 1);
    const size_t n = rest.rows;
    T* const v = pair[0];
    T* const w = pair[1];
    std::copy_n(q.vectors[j] + j, n, v);
    co_await Combine<T>(work, rest, v, w);
    const T share = scaled(tau, real_part(work.kernels<T>().dot(n, w, v)) / 2);
    for (size_t i = 0; i < n; ++i) w[i] = conjugate(tau) * (share * v[i] - w[i]);
    co_await Ranges(
        n, rows_per_task(n), 2 * n, [&](size_t first, size_t last, std::byte* /*scratch*/) {
          for (size_t i = first; i < last; ++i) {
            const std::array<T, 2> factors = {conjugate(w[i]), conjugate(v[i])};
            work.kernels<T>().subtract_many(n, rest[i], 2, factors.data(), v, pair.row_stride);
          }
        });
  }
}

template <class T>
Job eigh(Work& work, Problem& problem) {
  const size_t n = problem.in[0].rows;
  if (n == 0) co_return;
  const Matrix<T> a = work.matrix<T>(n, n);
  co_await Copy(problem.has(Problem::kIsUpper) ? problem.in[0].adjoint() : problem.in[0], a,
                kLower);
  for (size_t i = 0; i < n; ++i) {
    a[i][i] = from_real<T>(real_part(a[i][i]));
    for (size_t j = 0; j < i; ++j) a[j][i] = conjugate(a[i][j]);
  }
  const double scale = bring_into_range(a);
  if (std::isnan(scale)) {
    problem.info = Problem::kNotFinite;
    co_return;
  }

  const Reflections<T> q(work, a.block(0, 1, n - 1));
  co_await tridiagonalise(work, a, q, work.matrix<T>(2, n));
  Band band = {n, work.take<double>(n), q.betas, {}, {}};
  for (size_t i = 0; i < n; ++i) band.d[i] = real_part(a[i][i]);
  if (!problem.out[1].empty()) {
    band.left = work.matrix<T>(n, n);
    co_await form_inner_q<T>(work, band.left, q);
  }
  co_await diagonalise(work, band, false, problem.info);
  copy_now(row_of(band.d, n), problem.out[0], scale);
  co_await Copy(band.left.adjoint(), problem.out[1]);
}

}  // namespace

constinit const Method kEigh = {
    "eigh", eigh<double>, eigh<Z>, [](const Problem& problem, DType dtype) {
      const Sizes a(problem, dtype);
      const int64_t n = a.rows;
      const int64_t vectors = problem.out[1].empty() ? 0 : n;
      return Needs{a.matrix(n + vectors + 4, n) + Sizes::vectors(4, n) +
                       std::max(bytes_for_reflecting(a, vectors), bytes_for_diagonalising(n)),
                   a.product(n + 5 * vectors + 64)};
    }};

}  // namespace oplane::kernels::dense
