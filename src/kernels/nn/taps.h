// Convolution without unfolding, for filters too few to fill the tiles of a matrix product.
#pragma once

#include "kernels/kernel.h"

namespace oplane::kernels {

// Results are made this many at a time.
inline constexpr size_t kTapsBatch = 32;

// In each plane, out[i] is the sum over the taps t, in order, of weights[t] * in[offsets[t] + i].
// Offsets and steps count bytes, every count is positive, and `n` is a multiple of kTapsBatch.
struct TapsBlock {
  size_t n;
  size_t taps;
  const size_t* offsets;
  const std::byte* in;
  const std::byte* weights;
  std::byte* out;
  bool accumulates;
  size_t planes;
  size_t in_step;
  size_t weights_step;
  size_t out_step;
};

using TapsFunction = void (*)(const TapsBlock& block) noexcept;

// For float32 or float64.
TapsFunction sum_of_taps(DType dtype, Engine engine);

}  // namespace oplane::kernels
