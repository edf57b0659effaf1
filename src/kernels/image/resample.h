// The two passes of a separable resize. Between them, a pixel is `lanes` channels side by side.
#pragma once

#include "kernels/kernel.h"

namespace oplane::kernels {

// Tables and rows hold whole groups of this many pixels.
inline constexpr size_t kPixelGroup = 4;

// The source positions that make one result.
struct Window {
  uint32_t start;
  uint32_t count;  // Positive.
};

// Each window has `width` weights, zero past its count. They have the pixels' type, except that
// uint8 pixels take int16 weights with `shift` fraction bits, and an even width.
struct Taps {
  const Window* windows;
  const std::byte* weights;
  size_t width;
  int shift;
  // Where every window of uint8 pixels is two weights that sum to 1: the second times -2^15, once
  // for each of four channels. Otherwise null.
  const int16_t* shares;
};

struct Resampler {
  size_t lanes;
  // Makes `n` pixels from a row whose pixels are `step` elements apart, at most `lanes`. The row
  // has room for `taps.width` pixels and a vector past its end; surplus lanes come out arbitrary.
  void (*across)(size_t n, const Taps& taps, const std::byte* row, size_t step,
                 std::byte* out) noexcept;
  // Makes `n` elements by the first window, from one row for each of its `taps.width` weights.
  void (*down)(size_t n, const Taps& taps, const std::byte* const* rows, std::byte* out) noexcept;
};

// For uint8, float32 and float64. Both engines give the same bits.
Resampler resampler(DType dtype, Engine engine);

}  // namespace oplane::kernels
