// Finds which elements of a row of keys a stable sort would leave at chosen ranks. The work is a
// sequence of passes, each made of independent tasks.
#pragma once

#include "kernels/kernel.h"

namespace oplane::kernels {

// One row, as a task sees it. The pointers are to memory of the sizes that its OrderMethod gives.
struct OrderRow {
  const std::byte* keys;
  size_t length;  // Positive.
  // The ranks wanted, all below `length`. Null stands for 0 to count - 1.
  const uint32_t* ranks;
  size_t count;
  // The result: for each of those ranks, a position in the row.
  uint32_t* positions;
  std::byte* sorted_keys;  // Null, or the keys at those positions. Only for a whole sort.
  std::byte* state;        // The row's own, kept between passes.
  std::byte* scratch;
  Engine engine;
};

struct OrderPass {
  size_t (*tasks_per_row)(size_t length) noexcept;
  void (*run)(const OrderRow& row, size_t task) noexcept;
};

struct OrderMethod {
  std::span<const OrderPass> passes;
  int64_t state_bytes;  // A multiple of 16.
  int64_t scratch_bytes;
};

// For rows of at most `capacity` keys of 4 or 8 bytes. With `is_prefix`, `ranks` will be null.
OrderMethod order_method(size_t key_width, int64_t capacity, int64_t count, bool is_prefix);

// A pass to follow those: in a row that holds the largest key, which is NaN's, every position
// becomes that of the first such key.
const OrderPass& nan_pass(size_t key_width);

}  // namespace oplane::kernels
