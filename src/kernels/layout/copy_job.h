#pragma once

#include <algorithm>
#include <bit>
#include <utility>

#include "kernels/kernel.h"

namespace oplane::kernels {

// The arguments of one copy. Counts are signed because they multiply strides.
struct CopyJob {
  ptrdiff_t width;
  ptrdiff_t rows;
  ptrdiff_t columns;
  Plane<const std::byte> from;
  Plane<std::byte> to;

  size_t log2_width() const {
    return static_cast<size_t>(std::countr_zero(static_cast<size_t>(width)));
  }
  ptrdiff_t row_bytes() const { return columns * width; }
  const std::byte* source(ptrdiff_t row, ptrdiff_t column = 0) const {
    return from.data + row * from.row_stride + column * from.column_stride;
  }
  std::byte* target(ptrdiff_t row, ptrdiff_t column = 0) const {
    return to.data + row * to.row_stride + column * to.column_stride;
  }

  void swap_axes() {
    std::swap(rows, columns);
    std::swap(from.row_stride, from.column_stride);
    std::swap(to.row_stride, to.column_stride);
  }
};

// Covers [0, length) with pieces of `step` <= length. The last one overlaps its neighbour instead
// of being short, which is harmless because a copy never reads what it writes.
[[gnu::always_inline]] inline void cover(ptrdiff_t length, ptrdiff_t step, const auto& piece) {
  const ptrdiff_t last = length - step;
  for (ptrdiff_t start = 0;; start = std::min(start + step, last)) {
    piece(start);
    if (start == last) return;
  }
}

// The ways to do a job. All but the first need a target whose rows are dense.

// Any job, an element at a time.
void copy_elements(const CopyJob& job);

// The source's rows are dense too.
void copy_rows(const CopyJob& job);

// Each row repeats one element, and is at least a vector long.
void fill_rows(const CopyJob& job);

// The source's column stride is -1, 2, 3 or 4 elements, and a row is at least a vector long.
void gather_rows(const CopyJob& job);

// The target is contiguous with 2, 3 or 4 columns. The source's columns are dense, and at least a
// vector long.
void interleave_columns(const CopyJob& job);

// The source's columns are dense. Rows and columns are at least a vector long.
void transpose(const CopyJob& job);

}  // namespace oplane::kernels
