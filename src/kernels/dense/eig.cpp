// Eigenvalues and eigenvectors of any square matrix, from its Schur form.
#include <cmath>

#include "kernels/dense/householder.h"
#include "kernels/dense/schur.h"

namespace oplane::kernels::dense {
namespace {

// A real matrix is worked on where it can later become a complex one.
template <class T>
Matrix<T> as_lying_in(Grid complex) {
  complex.column_stride = sizeof(T);
  complex.dtype = Element<T>::kDType;
  return complex;
}

void widen_in_place(const Matrix<Z>& complex) {
  for (size_t i = 0; i < complex.rows; ++i) {
    const double* const reals = as_lying_in<double>(complex)[i];
    for (size_t j = complex.columns; j-- > 0;) complex[i][j] = {reals[j], 0};
  }
}

// (x, y) becomes (p x + q y, conj(p) y - conj(q) x) in each column of the two rows from `i`.
void turn_rows(const Matrix<Z>& a, size_t i, Z p, Z q) {
  for (size_t j = 0; j < a.columns; ++j) {
    const Z x = a.stored(i, j);
    const Z y = a.stored(i + 1, j);
    a.stored(i, j) = p * x + q * y;
    a.stored(i + 1, j) = conjugate(p) * y - conjugate(q) * x;
  }
}

void triangularise_block(const Matrix<Z>& t, const Matrix<Z>& z, size_t i) {
  std::array<Z, 2> vector = {values_of_block(t, i).offset, t[i + 1][i]};
  const Z length = {hypotenuse(modulus(vector[0]), modulus(vector[1])), 0};
  for (Z& each : vector) each = divide(each, length);
  const auto [p, q] = vector;
  turn_rows(t.block(0, i), i, conjugate(p), conjugate(q));
  turn_rows(z, i, conjugate(p), conjugate(q));
  turn_rows(t.block(0, 0, i + 2).transposed(), i, p, q);
}

// The conjugate of eigenvector `k` of the triangle `t`. A gap between eigenvalues counts as at
// least `floor`, so that a repeated one gives a nearly parallel vector rather than infinities.
void substitute_back(const Work& work, const Matrix<Z>& t, const Z* values, size_t k, double floor,
                     Z* x) {
  std::fill_n(x, t.rows, Z{});
  x[k] = {1, 0};
  floor = std::max(floor, kEpsilon * size_of(values[k]));
  for (size_t i = k; i-- > 0;) {
    const Z gap = values[k] - values[i];
    const Z sum = work.kernels<Z>().dot(k - i, t[i] + i + 1, x + i + 1);
    x[i] = conjugate(divide(sum, size_of(gap) < floor ? Z{floor, 0} : gap));
    const double size = size_of(x[i]);
    for (size_t j = i; j <= k && size > 0x1p100; ++j) x[j] = scaled(x[j], 1 / size);
  }
}

// Gives it length 1, and makes its largest element real.
void normalise(const Work& work, Z* x, size_t n, bool is_real) {
  size_t largest = 0;
  for (size_t i = 0; i < n; ++i) {
    if (is_real) x[i].im = 0;
    if (modulus(x[i]) > modulus(x[largest])) largest = i;
  }
  const Z phase = is_real ? Z{1, 0} : divide({modulus(x[largest]), 0}, x[largest]);
  const Z factor = scaled(phase, 1 / norm_of(work, x, n));
  for (size_t i = 0; i < n; ++i) x[i] = x[i] * factor;
  x[largest].im = 0;
}

struct Schur {
  Matrix<Z> t;
  Matrix<Z> z;
  Matrix<Z> spare;
  Z* values;
  uint32_t* places;
  double* factors;
  bool is_real;
};

// Works on their conjugates, as rows.
Job write_vectors(Work& work, const Schur& schur, const Grid& out) {
  const Matrix<Z>& t = schur.t;
  const Matrix<Z>& x = schur.spare;
  const size_t n = t.rows;
  double largest = 0;
  for (size_t i = 0; i < n; ++i) {
    if (schur.is_real) widen_in_place(t.block(i, 0, 1));
    if (schur.is_real) widen_in_place(schur.z.block(i, 0, 1));
    for (size_t j = 0; j < n; ++j) largest = std::max(largest, size_of(t[i][j]));
  }
  for (size_t i = 0; i + 1 < n; ++i) {
    if (t[i + 1][i] != Z{}) triangularise_block(t, schur.z, i++);
    co_await pause(32 * n);
  }
  const double floor = std::max(largest * 0x1p-300, 0x1p-1000);
  co_await Ranges(n, 4, uint64_t{n} * n, [&](size_t first, size_t last, std::byte* /*scratch*/) {
    for (size_t k = first; k < last; ++k) substitute_back(work, t, schur.values, k, floor, x[k]);
  });
  for (size_t top = 0; top < n; top += kPanel) {
    co_await Product(work, t.block(top, 0, kPanel), Product::kSet,
                     x.block(top, 0, kPanel, top + kPanel), schur.z);
  }
  for (size_t k = 0; k < n; ++k) {
    // A real matrix's come in exact pairs.
    const bool is_second = schur.is_real && schur.values[k].im < 0;
    for (size_t i = 0; i < n; ++i) {
      const size_t place = schur.places[i];
      x[k][place] = is_second ? conjugate(x[k - 1][place]) : scaled(t[k][i], schur.factors[i]);
    }
    if (!is_second) normalise(work, x[k], n, schur.is_real && schur.values[k].im == 0);
    co_await pause(64 * n);
  }
  co_await Copy(x.adjoint(), out);
}

template <class T>
Job eig(Work& work, Problem& problem) {
  const size_t n = problem.in[0].rows;
  if (n == 0) co_return;
  const bool has_vectors = !problem.out[1].empty();
  std::array<Grid, 3> room;
  for (size_t i = 0; i < (has_vectors ? 3 : 2); ++i) {
    room[i] = has_vectors ? Grid(work.matrix<Z>(n + 1, n + 1)) : Grid(work.matrix<T>(n + 1, n + 1));
    co_await Copy(room[i], room[i], kNothing);
    room[i] = room[i].block(0, 0, n, n);
  }
  const Schur schur = {room[0],
                       room[2],
                       room[1],
                       work.take<Z>(n),
                       work.take<uint32_t>(n),
                       work.take<double>(n),
                       std::is_same_v<T, double>};
  const Matrix<T> h = as_lying_in<T>(schur.t);
  co_await Copy(problem.in[0], h);
  double scale = bring_into_range(h);
  if (std::isnan(scale)) {
    problem.info = Problem::kNotFinite;
    co_return;
  }
  co_await balance(work, h, schur.places, schur.factors);
  scale *= bring_into_range(h);
  co_await reduce_to_blocks(work, h, as_lying_in<T>(schur.z), as_lying_in<T>(schur.spare),
                            problem.info);
  if (problem.info != 0) co_return;

  for (size_t i = 0; i < n; ++i) {
    schur.values[i] = as_complex(h[i][i]);
    if (i + 1 == n || h[i + 1][i] == T{}) continue;
    const BlockValues pair = values_of_block(h, i);
    schur.values[i++] = pair.first;
    schur.values[i] = pair.second;
  }
  copy_now(row_of(schur.values, n), problem.out[0], scale);
  if (has_vectors) co_await write_vectors(work, schur, problem.out[1]);
}

}  // namespace

constinit const Method kEig = {
    "eig", eig<double>, eig<Z>, [](const Problem& problem, DType dtype) {
      const Sizes a(problem, dtype);
      const int64_t n = a.rows;
      const int64_t vectors = problem.out[1].empty() ? 0 : n;
      const int64_t matrices = vectors > 0 ? 3 * Work::bytes_for(n + 1, n + 1, DType::kComplex128)
                                           : 2 * a.matrix(n + 1, n + 1);
      return Needs{matrices + Sizes::vectors(6, n) + bytes_for_reflecting(a, vectors),
                   a.product(6 * n + 10 * vectors + 64)};
    }};

}  // namespace oplane::kernels::dense
