#pragma once

#include <limits>

#include "kernels/kernel.h"

namespace oplane::kernels {

// The softmax, or its logarithm, of each of `rows` adjacent rows of `n` elements. Both counts are
// positive, and `out` may equal `in`.
using SoftmaxFunction = void (*)(size_t rows, size_t n, const std::byte* in, bool takes_log,
                                 std::byte* out) noexcept;

// A row that is too long for one call. Its pieces go through each phase in turn, in order, and all
// but the last are whole batches. `out` may equal `in`, and keeps what the phase before left in it.
struct LongSoftmax {
  enum class Phase : uint8_t { kGreatest, kSum, kScale };
  static constexpr size_t kPhases = 3;

  bool takes_log;
  double greatest = -std::numeric_limits<double>::infinity();
  double sum = 0;
  double lost = 0;
};

struct SoftmaxKernel {
  SoftmaxFunction rows;
  void (*piece)(LongSoftmax& row, LongSoftmax::Phase phase, size_t n, const std::byte* in,
                std::byte* out) noexcept;
};

// For the AI Core, in float32 or float64.
SoftmaxKernel softmax(DType dtype);

}  // namespace oplane::kernels
