// The matrix exponential by scaling and squaring, with the Padé approximant of degree 13 (Higham,
// 2005).
#include <cmath>

#include "kernels/dense/lu.h"

namespace oplane::kernels::dense {
namespace {

constexpr size_t kDegree = 13;
// Up to this norm, the approximant's backward error is under the rounding error.
constexpr double kLargestNorm = 5.37;

// Of the numerator. The denominator has the same at -A.
constexpr auto kCoefficients = [] {
  std::array<double, kDegree + 1> c = {1};
  for (size_t k = 0; k < kDegree; ++k) {
    c[k + 1] =
        c[k] * static_cast<double>(kDegree - k) / static_cast<double>((2 * kDegree - k) * (k + 1));
  }
  return c;
}();

// The largest sum of a row's sizes, times 2^-64 so that it cannot overflow. It keeps a NaN.
template <class T>
double shrunk_norm(const Matrix<T>& a) {
  double most = 0;
  for (size_t i = 0; i < a.rows; ++i) {
    double sum = 0;
    for (size_t j = 0; j < a.columns; ++j) sum += size_of(scaled(a[i][j], 0x1p-64));
    most = sum > most || std::isnan(sum) ? sum : most;
  }
  return most;
}

// out += c[k] I + c[k + 2] A^2 + c[k + 4] A^4 + c[k + 6] A^6, from the powers in that order.
// Without `has_unit`, the first term is left out.
template <class T>
void add_terms(const Work& work, const Matrix<T>& out, const Matrix<T>* powers, size_t k,
               bool has_unit) {
  for (size_t i = 0; i < out.rows; ++i) {
    for (size_t p = 3; p-- > 0;) {
      work.kernels<T>().subtract(out.columns, out[i], from_real<T>(-kCoefficients[k + 2 * p + 2]),
                                 powers[p][i]);
    }
    if (has_unit) out[i][i] = out[i][i] + from_real<T>(kCoefficients[k]);
  }
}

template <class T>
Job exponential(Work& work, Problem& problem) {
  const size_t n = problem.in[0].rows;
  std::array<Matrix<T>, 7> matrices;
  for (Matrix<T>& each : matrices) each = work.matrix<T>(n, n);
  const Matrix<T>* const powers = matrices.data();
  Matrix<T>& a = matrices[3];
  Matrix<T>& spare = matrices[4];
  Matrix<T>& even = matrices[5];
  Matrix<T>& odd = matrices[6];

  co_await Copy(problem.in[0], a);
  const double norm = shrunk_norm(a);
  if (!std::isfinite(norm)) {
    co_await Copy(a, problem.out[0], kWhole, std::numeric_limits<double>::quiet_NaN());
    co_return;
  }
  int squarings = 0;
  while (std::ldexp(norm, -squarings) > kLargestNorm * 0x1p-64) ++squarings;
  co_await Copy(a, a, kWhole, std::ldexp(1, -squarings));
  for (size_t p = 0; p < 3; ++p) {
    co_await Product(work, powers[p], Product::kSet, p == 0 ? a : powers[p - 1],
                     p == 0 ? a : powers[0]);
  }
  for (size_t parity = 0; parity < 2; ++parity) {
    const Matrix<T>& sum = parity == 0 ? even : odd;
    co_await Copy(spare, spare, kNothing);
    add_terms(work, spare, powers, parity + 6, false);
    co_await Product(work, sum, Product::kSet, powers[2], spare);
    add_terms(work, sum, powers, parity, true);
  }
  co_await Product(work, spare, Product::kSet, a, odd);

  // (even - spare) x = even + spare, where the solver takes its matrix transposed.
  for (size_t i = 0; i < n; ++i) {
    for (size_t j = 0; j < n; ++j) {
      odd[j][i] = even[i][j] - spare[i][j];
      a[i][j] = even[i][j] + spare[i][j];
    }
  }
  int32_t never_singular = 0;
  co_await solve_system(work, odd, a, never_singular);
  for (; squarings > 0; --squarings) {
    co_await Product(work, spare, Product::kSet, a, a);
    std::swap(a, spare);
  }
  co_await Copy(a, problem.out[0]);
}

}  // namespace

constinit const Method kExponential = {
    "matrixExp", exponential<double>, exponential<Z>, [](const Problem& problem, DType dtype) {
      const Sizes a(problem, dtype);
      return Needs{7 * a.matrix(a.rows, a.rows) + Sizes::vectors(1, a.rows),
                   a.product(12 * a.rows)};
    }};

}  // namespace oplane::kernels::dense
