// Matrix products of blocks that fit the caches.
#pragma once

#include "kernels/kernel.h"

namespace oplane::kernels {

// c = a b, or c += a b, where a is rows x depth and b is depth x columns. All three are positive.
struct MatmulBlock {
  size_t rows;
  size_t columns;
  size_t depth;
  Plane<const std::byte> a;
  Plane<const std::byte> b;
  std::byte* c;  // Its rows are dense.
  ptrdiff_t c_stride;
  bool accumulates;
  // Only kBatches does more than one product. Those of c follow each other, and are dense.
  size_t batches = 1;
  ptrdiff_t a_batch_stride = 0;
  ptrdiff_t b_batch_stride = 0;
};

enum class MatmulMethod : uint8_t {
  kTiles,    // Keeps a tile of c in registers. The rows of b are dense.
  kDots,     // For few columns: streams the rows of a. They and the columns of b are dense.
  kRows,     // For few rows: streams the rows of b, which are dense and at most kWidestRow bytes.
  kBatches,  // For tiny matrices, with any strides: works on several at once. Never accumulates.
};

inline constexpr size_t kWidestRow = 4096;
// The most depth for any method but kDots.
inline constexpr size_t kDeepestTile = 256;

using MatmulFunction = void (*)(const MatmulBlock&) noexcept;

// For int32, int64, float32, float64, complex64 and complex128.
MatmulFunction matmul(DType dtype, MatmulMethod method, Engine engine);

inline bool has_vector_matmul(DType dtype) {
  return matmul(dtype, MatmulMethod::kTiles, Engine::kAiCore) !=
         matmul(dtype, MatmulMethod::kTiles, Engine::kAiCpu);
}

}  // namespace oplane::kernels
