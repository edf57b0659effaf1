// Substitution, and the Cholesky factorisation.
#include "kernels/dense/triangular.h"

#include <cmath>

namespace oplane::kernels::dense {
namespace {

constexpr size_t kStrip = 64;

// Columns [first, last) of `x`, for a lower triangle of at most kPanel rows.
template <class T>
void substitute(const Work& work, const Matrix<T>& lower, bool divides, const Matrix<T>& x,
                size_t first, size_t last) {
  std::array<T, kPanel> factors;
  for (size_t i = 0; i < x.rows; ++i) {
    for (size_t j = 0; j < i; ++j) factors[j] = lower.at(i, j);
    T* const row = x[i];
    if (i > 0) {
      work.kernels<T>().subtract_many(last - first, row + first, i, factors.data(), x[0] + first,
                                      x.row_stride);
    }
    if (!divides) continue;
    const T pivot = lower.at(i, i);
    for (size_t j = first; j < last; ++j) row[j] = divide(row[j], pivot);
  }
}

template <class T>
Job solve_by_triangle(Work& work, Problem& problem) {
  const Matrix<T> triangle = work.matrix<T>(problem.in[0].rows, problem.in[0].rows);
  const Matrix<T> x = work.matrix<T>(triangle.rows, problem.in[1].columns);
  unsigned part = problem.has(Problem::kIsUpper) ? kAbove : kBelow;
  if (!problem.has(Problem::kHasUnitDiagonal)) part |= kDiagonal;
  co_await Copy(problem.in[0], triangle, part | kUnit);
  problem.info = first_zero_pivot(triangle);
  co_await Copy(problem.in[1], x);
  co_await solve_triangular(work, triangle, part, x);
  co_await Copy(x, problem.out[0]);
}

// Factorises the rows of `panel`, which start on the diagonal and lack only each other's terms.
// Returns the number, from 1, of one whose pivot is not positive.
template <class T>
size_t factor_definite_rows(const Work& work, const Matrix<T>& panel) {
  std::array<T, kPanel> factors;
  for (size_t i = 0; i < panel.rows; ++i) {
    for (size_t above = 0; above < i; ++above) factors[above] = conjugate(panel[above][i]);
    T* const row = panel[i];
    work.kernels<T>().subtract_many(panel.columns - i, row + i, i, factors.data(), panel[0] + i,
                                    panel.row_stride);
    if (!(real_part(row[i]) > 0)) return i + 1;
    const double root = std::sqrt(real_part(row[i]));
    const double share = 1 / root;
    row[i] = from_real<T>(root);
    for (size_t j = i + 1; j < panel.columns; ++j) row[j] = scaled(row[j], share);
  }
  return 0;
}

// As U^H U, whose rows are dense. Each panel takes all earlier ones in one product.
template <class T>
Job cholesky(Work& work, Problem& problem) {
  const bool is_upper = problem.has(Problem::kIsUpper);
  const size_t n = problem.in[0].rows;
  const Matrix<T> u = work.matrix<T>(n, n);
  co_await Copy(is_upper ? problem.in[0] : problem.in[0].adjoint(), u, kUpper);
  for (size_t top = 0; top < n && problem.info == 0; top += kPanel) {
    const Matrix<T> panel = u.block(top, top, kPanel);
    if (top > 0) {
      co_await Product(work, panel, Product::kSubtract, u.block(0, top, top, kPanel).adjoint(),
                       u.block(0, top, top));
    }
    if (const size_t failed = factor_definite_rows(work, panel)) {
      problem.info = static_cast<int32_t>(top + failed);
    }
  }
  co_await Copy(is_upper ? u : Matrix<T>(u.adjoint()), problem.out[0], is_upper ? kUpper : kLower);
}

}  // namespace

template <class T>
Job solve_triangular(Work& work, Matrix<T> triangle, unsigned part, Matrix<T> x) {
  if (x.empty()) co_return;
  if ((part & kAbove) != 0) {
    // Turned by half, an upper triangle is a lower one.
    triangle = triangle.upside_down().transposed().upside_down().transposed();
    x = x.upside_down();
  }
  for (size_t top = 0; top < x.rows; top += kPanel) {
    const Matrix<T> panel = x.block(top, 0, kPanel);
    const Matrix<T> corner = triangle.block(top, top);
    if (top > 0) {
      co_await Product(work, panel, Product::kSubtract, triangle.block(top, 0, kPanel, top), x);
    }
    co_await Ranges(x.columns, kStrip, panel.rows * panel.rows / 2,
                    [&](size_t first, size_t last, std::byte* /*scratch*/) {
                      substitute(work, corner, (part & kDiagonal) != 0, panel, first, last);
                    });
  }
}

template Job solve_triangular(Work&, Matrix<double>, unsigned, Matrix<double>);
template Job solve_triangular(Work&, Matrix<Z>, unsigned, Matrix<Z>);

constinit const Method kCholesky = {"cholesky", cholesky<double>, cholesky<Z>,
                                    [](const Problem& problem, DType dtype) {
                                      const Sizes a(problem, dtype);
                                      return Needs{a.matrix(a.rows, a.rows), a.product(a.rows) / 4};
                                    }};

constinit const Method kSolveTriangular = {
    "solveTriangular", solve_by_triangle<double>, solve_by_triangle<Z>,
    [](const Problem& problem, DType dtype) {
      const Sizes a(problem, dtype);
      const auto sides = static_cast<int64_t>(problem.out[0].columns);
      return Needs{a.matrix(a.rows, a.rows) + a.matrix(a.rows, sides), a.product(sides + 4)};
    }};

}  // namespace oplane::kernels::dense
