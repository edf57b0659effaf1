// How the window of a convolution or a pool slides along one dimension.
#pragma once

#include <algorithm>
#include <array>

#include "core/dims.h"

namespace oplane::kernels {

// Of the `count` positions `first + i * step`, the values of i whose positions lie in [0, size).
struct Inside {
  Inside(int64_t first, int64_t step, int64_t count, int64_t size)
      : begin(first >= 0 ? 0 : std::min(divide_up(-first, step), count)),
        end(first + (count - 1) * step < size
                ? count
                : divide_up(std::max<int64_t>(size - first, 0), step)) {}

  size_t count() const { return static_cast<size_t>(end - begin); }

  int64_t begin;
  int64_t end;
};

// The positions in the input that a window has.
struct Span {
  int64_t first;
  size_t count;
};

struct Axis {
  // Of the input and of the result.
  int64_t size = 1;
  int64_t windows = 1;
  int64_t taps = 1;
  int64_t stride = 1;
  int64_t dilation = 1;
  // The padding at the start.
  int64_t before = 0;
  // The windows are equal shares of the input instead, rounded outwards.
  bool is_adaptive = false;

  // From the first tap to just past the last.
  int64_t extent() const { return (taps - 1) * dilation + 1; }
  int64_t position(int64_t window, int64_t tap = 0) const {
    return window * stride + tap * dilation - before;
  }
  bool reaches_padding() const { return before > 0 || position(windows - 1) + extent() > size; }

  Span span(int64_t window) const {
    if (is_adaptive) {
      const int64_t first = window * size / windows;
      return {first, static_cast<size_t>(divide_up((window + 1) * size, windows) - first)};
    }
    const Inside inside(position(window), dilation, taps, size);
    return {position(window, inside.begin), inside.count()};
  }
};

// Depth, height and width. Those that a call lacks come first, and have size 1.
using Axes = std::array<Axis, 3>;

}  // namespace oplane::kernels
