#include "kernels/dense/matrix.h"

#include <cmath>

#include "kernels/unroll.h"

namespace oplane::kernels::dense {
namespace {

// Few enough columns that a transposition finds each cache line again in the next row.
constexpr size_t kStrip = 256;

// As `copy_rows`, for one real part of each element.
template <class From, class To>
void copy_part(const Grid& from, const Grid& to, size_t first, size_t last, unsigned part,
               double factor) {
  const ptrdiff_t from_step = from.column_stride;
  const ptrdiff_t to_step = to.column_stride;
  for (size_t left = 0; left < to.columns; left += kStrip) {
    const size_t right = std::min(left + kStrip, to.columns);
    for (size_t row = first; row < last; ++row) {
      // Whatever the part, the elements that it takes from a row are next to each other.
      const size_t diagonal = (part & kDiagonal) != 0 ? 1 : 0;
      const size_t begin =
          (part & kBelow) != 0 ? left : std::clamp(row + 1 - diagonal, left, right);
      const size_t end = (part & kAbove) != 0 ? right : std::clamp(row + diagonal, begin, right);
      const std::byte* source = from.address(row, begin);
      std::byte* target = to.address(row, left);
      for (size_t n = begin - left; n != 0; --n, target += to_step) simd::store(target, To{});
      for (size_t n = end - begin; n != 0; --n, source += from_step, target += to_step) {
        simd::store(target, static_cast<To>(simd::load<From>(source) * factor));
      }
      for (size_t n = right - end; n != 0; --n, target += to_step) simd::store(target, To{});
      if ((part & (kUnit | kDiagonal)) == kUnit && row >= left && row < right) {
        simd::store(to.address(row, row), To{1});
      }
    }
  }
}

bool is_single(DType dtype) { return dtype == DType::kFloat32 || dtype == DType::kComplex64; }

Grid imaginary_parts(Grid grid) {
  grid.data += width_of(grid.dtype) / 2;
  return grid;
}

}  // namespace

Z divide(Z a, Z b) noexcept { return simd::quotient(a, b); }

double hypotenuse(double a, double b) noexcept {
  const double squares = a * a + b * b;
  return squares > 0x1p-900 && squares < 0x1p900 ? std::sqrt(squares) : simd::hypot(a, b);
}

Grid Grid::block(size_t row, size_t column, size_t most_rows, size_t most_columns) const noexcept {
  Grid part = *this;
  part.data = address(row, column);
  part.rows = std::min(rows - row, most_rows);
  part.columns = std::min(columns - column, most_columns);
  return part;
}

Grid Grid::transposed() const noexcept {
  return {data, columns, rows, column_stride, row_stride, dtype, is_conjugated};
}

Grid Grid::adjoint() const noexcept {
  return {data, columns, rows, column_stride, row_stride, dtype, !is_conjugated};
}

Grid Grid::upside_down() const noexcept {
  return {address(rows - 1, 0), rows, columns, -row_stride, column_stride, dtype, is_conjugated};
}

void copy_rows(const Grid& from, const Grid& to, size_t first, size_t last, unsigned part,
               double factor) noexcept {
  const auto copy = is_single(to.dtype)     ? copy_part<double, float>
                    : is_single(from.dtype) ? copy_part<float, double>
                                            : copy_part<double, double>;
  copy(from, to, first, last, part, factor);
  if (!kComplexes.contains(to.dtype)) return;
  copy(imaginary_parts(from), imaginary_parts(to), first, last,
       kComplexes.contains(from.dtype) ? part & kWhole : 0,
       from.is_conjugated != to.is_conjugated ? -factor : factor);
}

double bring_into_range(const Grid& matrix) noexcept {
  constexpr int kMostExponent = 400;
  const Matrix<double> parts = matrix;
  const size_t length = matrix.columns * width_of(matrix.dtype) / sizeof(double);
  // Magnitudes order as their bits do, with NaN above all.
  uint64_t most = 0;
  for (size_t row = 0; row < parts.rows; ++row) {
    const double* const values = parts[row];
    OPLANE_KEEP_ROLLED
    for (size_t i = 0; i < length; ++i) most = std::max(most, simd::to_bits(values[i]) << 1);
  }
  const int exponent = static_cast<int>(most >> 53) - 1023;
  if (exponent > 1023) return std::numeric_limits<double>::quiet_NaN();
  if (most == 0 || std::abs(exponent) <= kMostExponent) return 1;
  const double excess =
      std::ldexp(1, exponent - std::clamp(exponent, -kMostExponent, kMostExponent));
  copy_now(matrix, matrix, 1 / excess);
  return excess;
}

}  // namespace oplane::kernels::dense
