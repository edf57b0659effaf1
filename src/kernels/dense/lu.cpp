// Gaussian elimination with partial pivoting. It works on the transpose, so that a column is dense.
#include "kernels/dense/lu.h"

#include <cmath>
#include <numbers>

#include "kernels/elementwise/scalar_math.h"

namespace oplane::kernels::dense {
namespace {

// Chooses the pivot of column `j`, swaps it into place within the columns of `panel`, and divides
// what lies below by it.
template <class T>
void choose_pivot(const Matrix<T>& panel, T* column, size_t j, uint32_t* pivots, bool keeps_rows) {
  size_t best = j;
  double largest = size_of(column[j]);
  for (size_t i = j + 1; i < panel.columns && !keeps_rows; ++i) {
    if (!(size_of(column[i]) > largest)) continue;
    best = i;
    largest = size_of(column[i]);
  }
  pivots[j] = static_cast<uint32_t>(best);
  if (largest == 0 && !keeps_rows) return;
  for (size_t k = 0; k < panel.rows; ++k) std::swap(panel[k][j], panel[k][best]);
  const T pivot = column[j];
  for (size_t i = j + 1; i < panel.columns; ++i) column[i] = divide(column[i], pivot);
}

// Brings a column outside the panel [start, end) up to date with its swaps and, if it comes later,
// with its triangle.
template <class T>
void follow_panel(const Work& work, const Matrix<T>& columns, size_t k, size_t start, size_t end,
                  const uint32_t* pivots) {
  T* const column = columns[k];
  for (size_t j = start; j < end; ++j) std::swap(column[j], column[pivots[j]]);
  for (size_t j = start; j + 1 < end && k >= end; ++j) {
    work.kernels<T>().subtract(end - j - 1, column + j + 1, column[j], columns[j] + j + 1);
  }
}

template <class T>
Job factor(Work& work, Matrix<T> columns, uint32_t* pivots, bool keeps_rows = false) {
  const size_t steps = std::min(columns.rows, columns.columns);
  for (size_t start = 0; start < steps; start += kPanel) {
    const size_t end = std::min(start + kPanel, steps);
    const Matrix<T> panel = columns.block(start, 0, end - start);
    for (size_t j = start; j < end; ++j) {
      choose_pivot(panel, columns[j], j, pivots, keeps_rows);
      const size_t below = columns.columns - j - 1;
      co_await Ranges(end - j - 1, rows_per_task(below), below,
                      [&](size_t first, size_t last, std::byte* /*scratch*/) {
                        for (size_t k = j + 1 + first; k < j + 1 + last; ++k) {
                          work.kernels<T>().subtract(below, columns[k] + j + 1, columns[k][j],
                                                     columns[j] + j + 1);
                        }
                      });
    }
    if (panel.rows == columns.rows) break;
    co_await Ranges(columns.rows, kPanel, kPanel * kPanel,
                    [&](size_t first, size_t last, std::byte* /*scratch*/) {
                      for (size_t k = first; k < last; ++k) {
                        if (k < start || k >= end)
                          follow_panel(work, columns, k, start, end, pivots);
                      }
                    });
    co_await Product(work, columns.block(end, end), Product::kSubtract,
                     columns.block(end, start, SIZE_MAX, end - start), columns.block(start, end));
  }
}

template <class T>
void swap_rows(const Matrix<T>& x, const uint32_t* pivots, size_t count, bool undoes) {
  for (size_t step = 0; step < count; ++step) {
    const size_t i = undoes ? count - 1 - step : step;
    if (pivots[i] != i) std::swap_ranges(x[i], x[i] + x.columns, x[pivots[i]]);
  }
}

template <class T>
Job solve_factored(Work& work, Matrix<T> factors, const uint32_t* pivots, Matrix<T> x,
                   bool is_adjoint) {
  if (is_adjoint) factors = factors.adjoint();
  if (!is_adjoint) swap_rows(x, pivots, x.rows, false);
  co_await solve_triangular(work, factors, is_adjoint ? kLower : kBelow, x);
  co_await solve_triangular(work, factors, is_adjoint ? kAbove : kUpper, x);
  if (is_adjoint) swap_rows(x, pivots, x.rows, true);
}

template <class T>
Job solve(Work& work, Problem& problem) {
  const size_t n = problem.in[0].rows;
  const Matrix<T> columns = work.matrix<T>(n, n);
  const Matrix<T> x = work.matrix<T>(n, problem.out[0].columns);
  co_await Copy(problem.in[0].transposed(), columns);
  co_await Copy(problem.in[1], x, problem.in[1].empty() ? kUnit : kWhole);
  co_await solve_system(work, columns, x, problem.info);
  co_await Copy(x, problem.out[0]);
}

template <class T>
Job lu_solve(Work& work, Problem& problem) {
  const size_t n = problem.in[0].rows;
  const Matrix<T> factors = work.matrix<T>(n, n);
  const Matrix<T> x = work.matrix<T>(n, problem.in[1].columns);
  auto* const pivots = work.take<uint32_t>(n);
  for (size_t i = 0; i < n; ++i) {
    pivots[i] = simd::load<uint32_t>(problem.in[2].address(0, i)) - 1;
    if (pivots[i] >= n) problem.info = Problem::kBadPivots;
  }
  if (problem.info != 0) co_return;
  co_await Copy(problem.in[0], factors);
  problem.info = first_zero_pivot(factors);
  co_await Copy(problem.in[1], x);
  co_await solve_factored(work, factors, pivots, x, problem.has(Problem::kIsAdjoint));
  co_await Copy(x, problem.out[0]);
}

// The product of the diagonal keeps an exponent of its own, so only the result can leave the range.
template <class T>
void write_determinant(const Matrix<T>& factors, const uint32_t* pivots, const Problem& problem) {
  constexpr int kStep = 400;
  int64_t exponent = 0;
  const auto tamed = [&](T x) {
    for (; size_of(x) > 0x1p400 && std::isfinite(size_of(x)); exponent += kStep)
      x = scaled(x, 0x1p-400);
    for (; size_of(x) < 0x1p-400 && x != T{}; exponent -= kStep) x = scaled(x, 0x1p400);
    return x;
  };
  T product = from_real<T>(1);
  for (size_t i = 0; i < factors.rows; ++i) {
    product = tamed(product * tamed(pivots[i] == i ? factors[i][i] : -factors[i][i]));
  }
  if (product == T{}) product = T{};
  if (!problem.out[0].empty()) {
    for (int64_t left = std::clamp<int64_t>(exponent / kStep, -4, 4); left != 0;
         left += left > 0 ? -1 : 1) {
      product = scaled(product, left > 0 ? 0x1p400 : 0x1p-400);
    }
    return copy_now(row_of(&product, 1), problem.out[0]);
  }
  const double size = modulus(product);
  T sign = size == 0 ? T{} : divide(product, from_real<T>(size));
  if constexpr (std::is_same_v<T, double>)
    sign = std::isinf(size) ? std::copysign(1, product) : sign;
  double logarithm = scalar::log(size) + static_cast<double>(exponent) * std::numbers::ln2;
  copy_now(row_of(&sign, 1), problem.out[1]);
  copy_now(row_of(&logarithm, 1), problem.out[2]);
}

enum class Form : uint8_t { kPacked, kApart, kDeterminant };

template <class T>
Job factorise(Work& work, Problem& problem, Form form) {
  const Grid& a = problem.in[0];
  const size_t steps = std::min(a.rows, a.columns);
  const Matrix<T> columns = work.matrix<T>(a.columns, a.rows);
  auto* const pivots = work.take<uint32_t>(steps);
  co_await Copy(a.transposed(), columns);
  co_await factor(work, columns, pivots, problem.has(Problem::kKeepsRows));
  if (form == Form::kDeterminant) {
    write_determinant(columns, pivots, problem);
  } else if (form == Form::kPacked) {
    problem.info = first_zero_pivot<T>(columns.block(0, 0, steps));
    for (size_t i = 0; i < steps; ++i) simd::store(problem.out[1].address(0, i), pivots[i] + 1);
    co_await Copy(columns.transposed(), problem.out[0]);
  } else {
    const Grid& p = problem.out[0];
    co_await identity(p);
    for (size_t i = steps; i-- > 0 && !p.empty();) {
      if (pivots[i] != i)
        std::swap_ranges(p.address(i, 0), p.address(i + 1, 0), p.address(pivots[i], 0));
    }
    co_await Copy(columns.transposed(), problem.out[1], kBelow | kUnit);
    co_await Copy(columns.transposed(), problem.out[2], kUpper);
  }
}

template <class T, Form kForm>
Job factorise_as(Work& work, Problem& problem) {
  return factorise<T>(work, problem, kForm);
}

Needs needs_of_factors(const Problem& problem, DType dtype) {
  const Sizes a(problem, dtype);
  return {a.matrix(a.columns, a.rows) + Sizes::vectors(1, a.shorter), a.product(a.shorter) / 2};
}

Needs needs_of_solution(const Problem& problem, DType dtype) {
  const Sizes a(problem, dtype);
  const auto sides = static_cast<int64_t>(problem.out[0].columns);
  const Needs factors = needs_of_factors(problem, dtype);
  return {factors.bytes + a.matrix(a.rows, sides), factors.cost + a.product(sides)};
}

template <Form kForm>
constexpr Method kFactorising = {"lu", factorise_as<double, kForm>, factorise_as<Z, kForm>,
                                 needs_of_factors};

}  // namespace

template <class T>
Job solve_system(Work& work, Matrix<T> columns, Matrix<T> x, int32_t& info) {
  auto* const pivots = work.take<uint32_t>(columns.rows);
  co_await factor(work, columns, pivots);
  info = first_zero_pivot(columns);
  co_await solve_factored<T>(work, columns.transposed(), pivots, x, false);
}

template Job solve_system(Work&, Matrix<double>, Matrix<double>, int32_t&);
template Job solve_system(Work&, Matrix<Z>, Matrix<Z>, int32_t&);

constinit const Method kLuFactor = kFactorising<Form::kPacked>;
constinit const Method kLu = kFactorising<Form::kApart>;
constinit const Method kDeterminant = kFactorising<Form::kDeterminant>;
constinit const Method kSolve = {"solve", solve<double>, solve<Z>, needs_of_solution};
constinit const Method kLuSolve = {"luSolve", lu_solve<double>, lu_solve<Z>, needs_of_solution};

}  // namespace oplane::kernels::dense
