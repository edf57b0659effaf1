#include "kernels/dense/matrix.h"

#include <cmath>

#include "kernels/unroll.h"

namespace oplane::kernels::dense {
namespace {

// One real part of `count` elements.
using LineFunction = void (*)(size_t count, const std::byte* from, ptrdiff_t from_stride,
                              std::byte* to, ptrdiff_t to_stride, double factor);

template <class From, class To>
void copy_line(size_t count, const std::byte* from, ptrdiff_t from_stride, std::byte* to,
               ptrdiff_t to_stride, double factor) {
  OPLANE_KEEP_ROLLED
  for (; count != 0; --count, from += from_stride, to += to_stride) {
    simd::store(to, static_cast<To>(simd::load<From>(from) * factor));
  }
}

struct Copier {
  Copier(const Grid& source, const Grid& target, double scale)
      : from(source), to(target), factor(scale) {
    const bool from_single = real_of(from.dtype) == DType::kFloat32;
    const bool to_single = real_of(to.dtype) == DType::kFloat32;
    fill_line = to_single ? copy_line<double, float> : copy_line<double, double>;
    line = from_single ? copy_line<float, double> : fill_line;
    if (kComplexes.contains(from.dtype)) from_imag = from_single ? sizeof(float) : sizeof(double);
    if (kComplexes.contains(to.dtype)) to_imag = to_single ? sizeof(float) : sizeof(double);
  }

  void fill(size_t count, std::byte* target, double value) const {
    fill_line(count, reinterpret_cast<const std::byte*>(&value), 0, target, to.column_stride, 1);
  }

  // Of one row. What is not taken becomes `otherwise`.
  void piece(size_t row, size_t first, size_t last, bool is_taken, double otherwise) const {
    if (first >= last) return;
    const size_t count = last - first;
    std::byte* const target = to.address(row, first);
    if (is_taken) {
      line(count, from.address(row, first), from.column_stride, target, to.column_stride, factor);
    } else {
      fill(count, target, otherwise);
    }
    if (to_imag == 0) return;
    if (!is_taken || from_imag == 0) return fill(count, target + to_imag, 0);
    line(count, from.address(row, first) + from_imag, from.column_stride, target + to_imag,
         to.column_stride, from.is_conjugated != to.is_conjugated ? -factor : factor);
  }

  const Grid& from;
  const Grid& to;
  double factor;
  LineFunction line;
  LineFunction fill_line;
  // Where an element's imaginary part is, or 0.
  size_t from_imag = 0;
  size_t to_imag = 0;
};

}  // namespace

Z divide(Z a, Z b) noexcept { return simd::quotient(a, b); }
double hypotenuse(double a, double b) noexcept { return simd::hypot(a, b); }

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
  // Few enough that a transposition finds each cache line again in the next row.
  constexpr size_t kStrip = 256;
  const Copier copier(from, to, factor);
  for (size_t left = 0; left < to.columns; left += kStrip) {
    const size_t right = std::min(left + kStrip, to.columns);
    for (size_t row = first; row < last; ++row) {
      if (part == kWhole) {
        copier.piece(row, left, right, true, 0);
        continue;
      }
      copier.piece(row, left, std::min(row, right), (part & kBelow) != 0, 0);
      copier.piece(row, std::max(row, left), std::min(row + 1, right), (part & kDiagonal) != 0,
                   (part & kUnit) != 0 ? 1 : 0);
      copier.piece(row, std::max(row + 1, left), right, (part & kAbove) != 0, 0);
    }
  }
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
