// The greatest element, or the sum, of each window of one channel.
#pragma once

#include "kernels/kernel.h"
#include "kernels/nn/window.h"

namespace oplane::kernels {

// Some rows and columns of results, at one depth.
struct PoolTile {
  const Axes* axes;
  // The channel, whose rows are dense. Strides count bytes.
  const std::byte* in;
  ptrdiff_t depth_stride;
  ptrdiff_t row_stride;
  size_t depth;
  size_t top;
  size_t left;
  size_t rows;
  size_t columns;
  // Room for `rows` lines of `line_length` elements.
  std::byte* lines;
  // Row-major. Up to kBatch elements after them may be overwritten.
  std::byte* out;
  // Null, or for each result its position in the channel.
  int64_t* indices;
};

using PoolFunction = void (*)(const PoolTile& tile) noexcept;

// The elements that a line needs for `columns` windows.
size_t line_length(const Axis& axis, size_t columns);

// For float32 or float64. A NaN is the greatest, and padding does not count.
PoolFunction window_sums(DType dtype, Engine engine);
PoolFunction window_maxima(DType dtype, Engine engine);

}  // namespace oplane::kernels
