// From indices along several dimensions to one offset for each element.
#pragma once

#include "kernels/kernel.h"

namespace oplane::kernels {

struct IndexedAxis {
  DType dtype;  // Of the indices: an integer of 4 or 8 bytes.
  uint32_t size;
  uint32_t stride;  // Offsets wrap, so a negative stride works.
};

// Adds `index * stride` to each of `n` offsets, which all start at `*initial` if that is given. A
// negative index counts from the end. Returns the position of one that is out of range, or `n`.
size_t add_offsets(size_t n, const std::byte* indices, const IndexedAxis& axis,
                   const uint32_t* initial, uint32_t* offsets, Engine engine);

}  // namespace oplane::kernels
