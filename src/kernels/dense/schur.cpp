// Francis's double-shift QR iteration, for real and complex matrices alike.
#include "kernels/dense/schur.h"

#include <cmath>
#include <utility>

#include "kernels/dense/householder.h"

namespace oplane::kernels::dense {
namespace {

// Whether row `i` is 0 in the columns [first, last) but for the diagonal.
template <class T>
bool is_isolated(const Matrix<T>& a, size_t i, size_t first, size_t last) {
  for (size_t j = first; j < last; ++j) {
    if (j != i && a.stored(i, j) != T{}) return false;
  }
  return true;
}

// Moves such a row of the part [first, last) to its end, or such a column to its start.
template <class T>
bool isolate_one(const Matrix<T>& a, size_t& first, size_t& last, uint32_t* places) {
  const Matrix<T> turned = a.transposed();
  for (size_t i = last; i-- > first;) {
    const bool is_row = is_isolated(a, i, first, last);
    if (!is_row && !is_isolated(turned, i, first, last)) continue;
    const size_t target = is_row ? --last : first++;
    std::swap(places[i], places[target]);
    for (const Matrix<T>* lines : {&a, &turned}) {
      for (size_t j = 0; j < a.rows; ++j) std::swap(lines->stored(i, j), lines->stored(target, j));
    }
    return true;
  }
  return false;
}

// Returns the factor by which it multiplied column `i`, and divided row `i`.
template <class T>
double even_out(const Matrix<T>& a, size_t i, size_t first, size_t last, double so_far) {
  double row = 0;
  double column = 0;
  for (size_t j = first; j < last; ++j) {
    row += size_of(a[i][j]);
    column += size_of(a[j][i]);
  }
  if (row == 0 || column == 0) return 1;
  // The limits keep what lies outside the part in range.
  double factor = 1;
  while (2 * column * factor < row / factor && so_far * factor < 0x1p250) factor *= 2;
  while (column * factor > 2 * row / factor && so_far * factor > 0x1p-250) factor /= 2;
  if (column * factor + row / factor >= 0.95 * (column + row)) return 1;
  for (size_t j = 0; j < a.rows; ++j) {
    a[i][j] = scaled(a[i][j], 1 / factor);
    a[j][i] = scaled(a[j][i], factor);
  }
  return factor;
}

// The start of the unreduced part that ends before `end`.
template <class T>
size_t start_of_part(const Matrix<T>& h, size_t end) {
  size_t k = end - 1;
  for (; k > 0; --k) {
    double beside = size_of(h[k - 1][k - 1]) + size_of(h[k][k]);
    if (beside == 0) beside = (k > 1 ? size_of(h[k - 1][k - 2]) : 0) + size_of(h[k + 1][k]);
    // A NaN never counts as converged.
    if (size_of(h[k][k - 1]) <= std::max(kEpsilon * beside, 0x1p-960)) {
      h[k][k - 1] = T{};
      break;
    }
  }
  return k;
}

// The direction of the first column of (H - s1)(H - s2). The shifts are a conjugate pair, or twice
// the eigenvalue of the last block that is nearer its corner.
template <class T>
std::array<T, 3> first_column(const Matrix<T>& h, size_t first, size_t end, size_t sweeps) {
  Z shift = values_of_block(h, end - 2).second;
  if (sweeps % 10 == 0) {
    // Some matrices would cycle for ever on their own shifts.
    const size_t k = sweeps % 20 == 0 ? end - 1 : first + 2;
    const double size = size_of(h[k][k - 1]) + size_of(h[k - 1][k - 2]);
    shift = as_complex(h[k][k]) + Z{0.75 * size, 0.66 * size};
  }
  T centre = from_real<T>(shift.re);
  double spread = shift.im;
  if constexpr (std::is_same_v<T, Z>) {
    centre = shift;
    spread = 0;
  }
  const T near = h[first][first] - centre;
  const T next = h[first + 1][first + 1] - centre;
  const double unit = 1 / (size_of(near) + std::abs(spread) + size_of(h[first + 1][first]));
  const T below = scaled(h[first + 1][first], unit);
  return {near * scaled(near, unit) + from_real<T>(spread * (spread * unit)) +
              h[first][first + 1] * below,
          below * (near + next), below * h[first + 2][first + 1]};
}

// Chases a bulge from `first` to `end`. The last reflection has a third element of 0.
template <class T>
void sweep(const Work& work, const Matrix<T>& h, const Matrix<T>& z, size_t first, size_t end,
           std::array<T, 3> u) {
  const size_t top = z.empty() ? first : 0;
  const size_t right = z.empty() ? end : h.columns;
  for (size_t k = first; k + 1 < end; ++k) {
    for (size_t i = 0; i < 3; ++i) u[i] = conjugate(k == first ? u[i] : h[k + i][k - 1]);
    T tau{};
    const double beta = make_reflection(work, u.data(), u.size(), tau);
    for (size_t i = 0; i < 3 && k > first; ++i) h[k + i][k - 1] = from_real<T>(i == 0 ? beta : 0);
    const T u1 = u[1];
    const T u2 = u[2];
    work.kernels<T>().reflect_three(right - k, h[k] + k, h.row_stride, u1, u2, conjugate(tau));
    if (!z.empty())
      work.kernels<T>().reflect_three(z.columns, z[k], z.row_stride, u1, u2, conjugate(tau));
    const T factor = tau;
    const ptrdiff_t stride = h.row_stride;
    std::byte* place = h.address(top, k);
    for (size_t left = std::min(k + 4, end) - top; left != 0; --left, place += stride) {
      T* const x = reinterpret_cast<T*>(place);
      const T sum = factor * (x[0] + x[1] * conjugate(u1) + x[2] * conjugate(u2));
      x[0] = x[0] - sum;
      x[1] = x[1] - sum * u1;
      x[2] = x[2] - sum * u2;
    }
  }
}

}  // namespace

BlockValues values_of_block(Z a, Z b, Z c, Z d) noexcept {
  const Z gap = scaled(a - d, 0.5);
  const double size = size_of(gap) + std::sqrt(size_of(b)) * std::sqrt(size_of(c));
  if (size < 0x1p-1000 || b == Z{} || c == Z{}) return {a, d, a - d};
  const Z small = scaled(gap, 1 / size);
  const Z product = scaled(b, 1 / size) * scaled(c, 1 / size);
  const Z square = small * small + product;
  const bool is_real = a.im == 0 && d.im == 0 && product.im == 0;
  const double plain = std::sqrt(std::abs(square.re));
  Z root = !is_real ? simd::sqrt(square) : square.re < 0 ? Z{0, plain} : Z{plain, 0};
  if (small.re * root.re + small.im * root.im < 0) root = -root;
  const Z offset = scaled(small + root, size);
  if (is_real && square.re < 0) return {d + offset, conjugate(d + offset), offset};
  return {d + offset, d - scaled(divide(product, small + root), size), offset};
}

template <class T>
Job balance(Work& /*work*/, Matrix<T> a, uint32_t* places, double* factors) {
  const size_t n = a.rows;
  for (uint32_t i = 0; i < n; ++i) {
    places[i] = i;
    factors[i] = 1;
  }
  size_t first = 0;
  size_t last = n;
  while (isolate_one(a, first, last, places)) co_await pause(64 * n);
  for (bool has_changed = true; std::exchange(has_changed, false);) {
    for (size_t i = first; i < last; ++i) {
      const double factor = even_out(a, i, first, last, factors[i]);
      factors[i] *= factor;
      has_changed |= factor != 1;
      co_await pause(16 * n);
    }
  }
}

template <class T>
Job reduce_to_blocks(Work& work, Matrix<T> h, Matrix<T> z, Matrix<T> spare, int32_t& info) {
  const size_t n = h.rows;
  const Reflections<T> q(work, spare.block(0, 0, n - 1, n - 1));
  for (size_t j = 0; j + 1 < n; ++j) {
    co_await reflect_column<T>(work, h.block(j + 1, j), q, j);
    for (size_t i = j + 1; i < n; ++i) h[i][j] = from_real<T>(i == j + 1 ? q.betas[j] : 0);
    co_await Reflect<T>(work, h.block(0, j + 1), q.vectors[j] + j, q.taus[j]);
  }
  if (!z.empty()) co_await form_inner_q(work, z, q);

  size_t sweeps = 0;
  for (size_t end = n; end > 0;) {
    const size_t first = start_of_part(h, end);
    if (end - first <= 2) {
      end = first;
      sweeps = 0;
    } else if (++sweeps > 30 * std::max<size_t>(n, 10)) {
      info = Problem::kNotConverged;
      break;
    } else {
      sweep(work, h, z, first, end, first_column(h, first, end, sweeps));
      co_await pause(16 * uint64_t{n} * (end - first));
    }
  }
}

template Job balance(Work&, Matrix<double>, uint32_t*, double*);
template Job balance(Work&, Matrix<Z>, uint32_t*, double*);
template Job reduce_to_blocks(Work&, Matrix<double>, Matrix<double>, Matrix<double>, int32_t&);
template Job reduce_to_blocks(Work&, Matrix<Z>, Matrix<Z>, Matrix<Z>, int32_t&);

}  // namespace oplane::kernels::dense
