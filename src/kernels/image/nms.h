// Greedy non-maximum suppression: best first, a box is kept unless its intersection over union with
// one that was kept before it exceeds a threshold.
#pragma once

#include "kernels/kernel.h"

namespace oplane::kernels {

struct Suppression {
  size_t count;
  DType dtype;             // float32 or float64.
  const std::byte* boxes;  // x1, y1, x2, y2 for each.
  const int64_t* labels;   // Only boxes with equal labels compete. Null if all do.
  const uint32_t* order;   // Best first.
  double threshold;
  Engine engine;
  std::byte* scratch;  // As the last call left it.
};

// For up to `count` boxes.
int64_t suppression_scratch_bytes(int64_t count, DType dtype);

// Decides on the boxes whose turns are in [first, last). The turns are taken in order, from 0.
void suppress(const Suppression& job, size_t first, size_t last) noexcept;

// After the last turn, lists the kept boxes best first and returns their number.
size_t list_kept(const Suppression& job, int64_t* kept) noexcept;

inline bool has_vector_nms(DType dtype) { return dtype == DType::kFloat32; }

}  // namespace oplane::kernels
