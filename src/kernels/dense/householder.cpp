#include "kernels/dense/householder.h"

#include <cmath>

#include "core/dims.h"

namespace oplane::kernels::dense {
namespace {

// With fewer rows to apply them to, a block of reflections does not repay its making.
constexpr size_t kFewestBlockedRows = 40;
constexpr size_t kStrip = 128;

// Turns the products v_i v_j^H in `t` into the upper triangle T with H_0 H_1 ... = I - V^H T V.
template <class T>
void join_reflections(const Matrix<T>& t, const T* taus) {
  for (size_t j = 0; j < t.rows; ++j) {
    for (size_t i = 0; i < j; ++i) {
      T sum{};
      for (size_t k = i; k < j; ++k) sum = sum + t[i][k] * t[k][j];
      t[i][j] = -taus[j] * sum;
    }
    t[j][j] = taus[j];
  }
}

// c = a b, a part of the depth at a time, so that it can be interrupted however long the rows are.
Job multiply_long_rows(Work& work, Grid c, Grid a, Grid b) {
  constexpr size_t kDepth = 4096;
  for (size_t front = 0; front < a.columns; front += kDepth) {
    co_await Product(work, c, front == 0 ? Product::kSet : Product::kAdd,
                     a.block(0, front, a.rows, kDepth), b.block(front, 0, kDepth));
  }
}

// Multiplies `c`, whose columns start at `start`, by the reflections of the panel from there, or by
// the adjoint of their product.
template <class T>
Job reflect_by_panel(Work& work, Matrix<T> c, const Reflections<T>& q, size_t start,
                     bool is_adjoint) {
  const Matrix<T> panel = q.vectors.block(start, start, kPanel);
  const size_t count = panel.rows;
  if (c.rows < kFewestBlockedRows) {
    for (size_t step = 0; step < count; ++step) {
      const size_t j = is_adjoint ? count - 1 - step : step;
      const T tau = q.taus[start + j];
      co_await Reflect<T>(work, c.block(0, j), panel[j] + j, is_adjoint ? conjugate(tau) : tau);
    }
    co_return;
  }
  const Matrix<T> v = work.matrix<T>(count, c.columns);
  const Matrix<T> v_adjoint = work.matrix<T>(c.columns, count);
  const Matrix<T> joined = work.matrix<T>(count, count);
  const Matrix<T> t = work.matrix<T>(count, count);
  const Matrix<T> along = work.matrix<T>(c.rows, count);
  const Matrix<T> amounts = work.matrix<T>(c.rows, count);
  co_await Copy(panel, v, kUpper);
  co_await Copy(v.adjoint(), v_adjoint);
  co_await multiply_long_rows(work, joined, v, v_adjoint);
  join_reflections(joined, q.taus + start);
  co_await Copy(is_adjoint ? joined.adjoint() : Grid(joined), t, is_adjoint ? kLower : kUpper);
  co_await multiply_long_rows(work, along, c, v_adjoint);
  co_await Product(work, amounts, Product::kSet, along, t);
  co_await Product(work, c, Product::kSubtract, amounts, v);
}

// A = Q R is A^H = R^H Q^H.
template <class T>
Job qr(Work& work, Problem& problem) {
  const Grid& a = problem.in[0];
  const size_t steps = std::min(a.rows, a.columns);
  const Matrix<T> rows = work.matrix<T>(a.columns, a.rows);
  const Reflections<T> q(work, rows.block(0, 0, steps));
  co_await Copy(a.adjoint(), rows);
  const double scale = bring_into_range(rows);
  co_await factor_lq(work, q);
  for (size_t start = 0; start < steps && steps < rows.rows; start += kPanel) {
    co_await reflect_by_panel<T>(work, rows.block(steps, start), q, start, false);
  }
  if (!problem.out[0].empty()) {
    const Matrix<T> basis = work.matrix<T>(problem.out[0].columns, a.rows);
    co_await identity(basis);
    co_await multiply_by_q(work, basis, q, true);
    co_await Copy(basis.adjoint(), problem.out[0]);
  }
  for (size_t j = 0; j < steps; ++j) rows[j][j] = from_real<T>(q.betas[j]);
  co_await Copy(rows.adjoint(), problem.out[1], kUpper, std::isnan(scale) ? 1 : scale);
}

}  // namespace

template <class T>
double norm_of(const Work& work, const T* x, size_t length) noexcept {
  const double squares = real_part(work.kernels<T>().dot(length, x, x));
  if (squares > 0x1p-900 && squares < 0x1p1000) return std::sqrt(squares);
  const double factor = squares < 1 ? 0x1p600 : 0x1p-600;
  double sum = 0;
  for (size_t i = 0; i < length; ++i) {
    const T lifted = scaled(x[i], factor);
    sum += real_part(lifted * conjugate(lifted));
  }
  return std::sqrt(sum) / factor;
}

template <class T>
double make_reflection(const Work& work, T* x, size_t length, T& tau) noexcept {
  const T first = x[0];
  const double rest = norm_of(work, x + 1, length - 1);
  if (rest == 0 && imag_part(first) == 0) {
    tau = T{};
    x[0] = from_real<T>(1);
    return real_part(first);
  }
  const double beta = -std::copysign(hypotenuse(modulus(first), rest), real_part(first));
  if (std::abs(beta) < 0x1p-900) {
    // Nearly subnormal, it has too few digits for the reflection to be unitary.
    for (size_t i = 0; i < length; ++i) x[i] = scaled(x[i], 0x1p600);
    return make_reflection(work, x, length, tau) * 0x1p-600;
  }
  tau = scaled(from_real<T>(beta) - conjugate(first), 1 / beta);
  const T share = divide(from_real<T>(1), first - from_real<T>(beta));
  x[0] = from_real<T>(1);
  for (size_t i = 1; i < length; ++i) x[i] = x[i] * share;
  return beta;
}

template <class T>
Reflect<T>::Reflect(const Work& work, const Matrix<T>& rows, const T* vector, T factor) noexcept
    : kernels(work.kernels<T>()),
      c(rows),
      v(vector),
      tau(factor),
      step(rows_per_task(rows.columns)) {
  count = tau == T{} ? 0 : tasks_for(c.rows, step);
  cost = 2 * uint64_t{c.rows} * c.columns;
  run = [](const Tasks& tasks, size_t task, std::byte* /*scratch*/) {
    const auto& p = static_cast<const Reflect&>(tasks);
    const size_t top = task * p.step;
    p.kernels.reflect(p.c.columns, p.c[top], p.c.row_stride, std::min(p.step, p.c.rows - top), p.v,
                      p.tau);
  };
}

template <class T>
Combine<T>::Combine(const Work& work, const Matrix<T>& rows, const T* vector, T* result) noexcept
    : kernels(work.kernels<T>()), c(rows), v(vector), y(result) {
  count = divide_up(c.columns, kStrip);
  cost = uint64_t{c.rows} * c.columns;
  run = [](const Tasks& tasks, size_t task, std::byte* /*scratch*/) {
    // So many rows at once are still read in order.
    constexpr size_t kRows = 8;
    const auto& p = static_cast<const Combine&>(tasks);
    const size_t left = task * kStrip;
    const size_t n = std::min(kStrip, p.c.columns - left);
    std::fill_n(p.y + left, n, T{});
    for (size_t i = 0; i < p.c.rows; i += kRows) {
      p.kernels.subtract_many(n, p.y + left, std::min(kRows, p.c.rows - i), p.v + i, p.c[i] + left,
                              p.c.row_stride);
    }
  };
}

template <class T>
Job reflect_column(Work& work, Matrix<T> block, const Reflections<T>& left, size_t j) {
  T* const u = left.vectors[j] + j;
  for (size_t i = 0; i < block.rows; ++i) u[i] = conjugate(block[i][0]);
  left.make(work, j);
  if (left.taus[j] == T{}) co_return;
  const Matrix<T> rest = block.block(0, 1);
  T* const y = work.take<T>(rest.columns);
  co_await Combine<T>(work, rest, u, y);
  co_await Ranges(rest.rows, rows_per_task(rest.columns), rest.columns,
                  [&](size_t first, size_t last, std::byte* /*scratch*/) {
                    for (size_t i = first; i < last; ++i) {
                      work.kernels<T>().subtract(rest.columns, rest[i],
                                                 -conjugate(left.taus[j] * u[i]), y);
                    }
                  });
}

template <class T>
Job factor_lq(Work& work, const Reflections<T>& q) {
  const Matrix<T>& rows = q.vectors;
  for (size_t start = 0; start < rows.rows; start += kPanel) {
    const size_t end = std::min(start + kPanel, rows.rows);
    for (size_t j = start; j < end; ++j) {
      q.make(work, j);
      co_await Reflect<T>(work, rows.block(j + 1, j, end - j - 1), rows[j] + j, q.taus[j]);
    }
    if (end < rows.rows)
      co_await reflect_by_panel<T>(work, rows.block(end, start), q, start, false);
  }
}

template <class T>
Job multiply_by_q(Work& work, Matrix<T> c, const Reflections<T>& q, bool is_identity) {
  for (size_t panel = divide_up(q.vectors.rows, kPanel); panel-- > 0;) {
    const size_t start = panel * kPanel;
    co_await reflect_by_panel<T>(work, c.block(is_identity ? start : 0, start), q, start, true);
  }
}

template <class T>
Job form_inner_q(Work& work, Matrix<T> square, const Reflections<T>& q) {
  co_await identity(square);
  co_await multiply_by_q<T>(work, square.block(1, 1), q, true);
}

int64_t bytes_for_reflecting(const Sizes& sizes, int64_t rows) {
  if (rows < int64_t{kFewestBlockedRows}) return 0;
  const int64_t count = std::min(sizes.shorter, int64_t{kPanel});
  return sizes.matrix(count, sizes.longer) +
         sizes.matrix(sizes.longer + 2 * (count + rows) + 8, count);
}

// NOLINTBEGIN(bugprone-macro-parentheses)
#define OPLANE_INSTANTIATE(T)                                                   \
  template double norm_of(const Work&, const T*, size_t) noexcept;              \
  template double make_reflection(const Work&, T*, size_t, T&) noexcept;        \
  template struct Reflect<T>;                                                   \
  template struct Combine<T>;                                                   \
  template Job reflect_column(Work&, Matrix<T>, const Reflections<T>&, size_t); \
  template Job factor_lq(Work&, const Reflections<T>&);                         \
  template Job multiply_by_q(Work&, Matrix<T>, const Reflections<T>&, bool);    \
  template Job form_inner_q(Work&, Matrix<T>, const Reflections<T>&);
OPLANE_INSTANTIATE(double)
OPLANE_INSTANTIATE(Z)
// NOLINTEND(bugprone-macro-parentheses)
#undef OPLANE_INSTANTIATE

constinit const Method kQr = {"qr", qr<double>, qr<Z>, [](const Problem& problem, DType dtype) {
                                const Sizes a(problem, dtype);
                                const auto basis = static_cast<int64_t>(problem.out[0].columns);
                                return Needs{
                                    a.matrix(a.columns, a.rows) + a.matrix(basis, a.rows) +
                                        Sizes::vectors(2, a.shorter) +
                                        bytes_for_reflecting(a, std::max(basis, a.columns)),
                                    a.product(a.shorter + basis)};
                              }};

}  // namespace oplane::kernels::dense
