// Greedy non-maximum suppression.
#pragma once

#include "kernels/kernel.h"

namespace oplane::kernels {

struct Candidates {
  size_t count;
  const std::byte* boxes;  // x1, y1, x2, y2 for each.
  const int64_t* labels;   // Only boxes with equal labels compete. Null if all do.
  const int64_t* order;    // Best first.
  double threshold;
};

// Scratch holds this many coordinates for each box, in whole batches of boxes.
inline constexpr size_t kScratchPerBox = 5;

// Adds to the `count` boxes in `kept` those whose intersection over union with no box kept before
// them exceeds the threshold, and returns the new count. `scratch` is as the last call left it.
using NmsFunction = size_t (*)(const Candidates&, int64_t* kept, size_t count,
                               std::byte* scratch) noexcept;

// For float32 and float64.
NmsFunction nms(DType dtype, Engine engine);

inline bool has_vector_nms(DType dtype) {
  return nms(dtype, Engine::kAiCore) != nms(dtype, Engine::kAiCpu);
}

}  // namespace oplane::kernels
