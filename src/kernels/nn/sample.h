// Reads an image or a volume at any points.
#pragma once

#include <array>

#include "kernels/kernel.h"

namespace oplane::kernels {

// In the order of gridSample's options.
enum class Blend : uint8_t { kLinear, kNearest, kCubic };
enum class Outside : uint8_t { kZeros, kBorder, kReflection };

struct Sampling {
  Blend blend;
  Outside outside;
  bool aligns_corners;
  // 2 or 3. Cubic blending takes only 2.
  size_t rank;
  // In the order of a point's coordinates: width first. Strides count bytes.
  std::array<int64_t, 3> sizes;
  std::array<ptrdiff_t, 3> strides;
  size_t channels;
  ptrdiff_t channel_stride;
  ptrdiff_t out_channel_stride;
};

// `points` has `rank` coordinates for each of `n`, from -1 to 1 across the input. Each channel of
// `out` is dense.
using SampleFunction = void (*)(const Sampling& sampling, const std::byte* in, size_t n,
                                const std::byte* points, std::byte* out) noexcept;

// For float32 or float64.
SampleFunction sample(DType dtype);

}  // namespace oplane::kernels
