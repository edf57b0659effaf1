// Running sums and products. Elements are taken in order, and floats accumulate in float64 with
// whatever more keeps a total from drifting or leaving the range.
#pragma once

#include "kernels/kernel.h"

namespace oplane::kernels {

// `lines` sequences of `steps` elements, at least one of each. The strides count elements, and hold
// for `in` and `out` alike.
struct ScanTile {
  const std::byte* in;
  std::byte* out;
  size_t steps;
  size_t step_stride;
  size_t lines;
  size_t line_stride;
  // One running total per line, of the kernel's `total_bytes`. Read only if the tile resumes.
  std::byte* totals;
  bool resumes;
};

using ScanFunction = void (*)(const ScanTile& tile) noexcept;

struct ScanKernel {
  DType input;
  DType result;
  uint8_t total_bytes;
  ScanFunction ai_core;  // For adjacent lines. Null where vectors do not win.
  ScanFunction ai_cpu;
};

// From the narrowest input to the widest.
using ScanKernels = std::span<const ScanKernel>;

extern const ScanKernels kRunningSum;
extern const ScanKernels kRunningProduct;
// Of unsigned keys: the position of the last of the greatest.
extern const ScanKernels kRunningArgmax;
extern const ScanKernel kRunningLogSumExp;

// The same bits for so few float32 factors that they cannot leave the range of float64.
inline constexpr int64_t kMostShortFactors = 6;
extern const ScanKernel kShortRunningProduct;

}  // namespace oplane::kernels
