// The softmax of attention, taken over the keys a block at a time. Each array has a dense row of
// `queries` elements for each key or feature, so no sum or maximum crosses the lanes of a vector.
#pragma once

#include "kernels/kernel.h"

namespace oplane::kernels {

inline constexpr size_t kMostKeys = 128;

// What the keys so far have given. The weights are relative to the greatest score.
struct Attended {
  size_t queries;
  size_t features;
  std::byte* greatest;
  std::byte* total_weight;
  // The weighted sums of the values.
  std::byte* sums;
};

struct AttentionKernel {
  // Sets it to that of no keys.
  void (*begin)(const Attended& state) noexcept;
  // Turns the scores of up to kMostKeys more keys into weights, and rescales the sums to match.
  void (*weigh)(const Attended& state, size_t keys, std::byte* scores) noexcept;
  // Turns the sums into means, which are 0 for a query whose scores were all -infinity.
  void (*finish)(const Attended& state) noexcept;
};

// For float32 or float64.
AttentionKernel attention(DType dtype, Engine engine);

}  // namespace oplane::kernels
