// What the methods of order.h share.
#pragma once

#include "kernels/sort/order.h"
#include "kernels/sort/radix.h"

namespace oplane::kernels {

// A row up to this long is sorted in one task, and a longer one is cut into chunks of this length.
inline constexpr size_t kChunk = size_t{1} << 15;

inline size_t one_task(size_t /*length*/) noexcept { return 1; }

template <class Key>
const Key* keys_of(const OrderRow& row) {
  return reinterpret_cast<const Key*>(row.keys);
}

// Writes the wanted results among `n` sorted items, the first of which has rank `first`. Unless
// the row lists its ranks, that one is wanted.
template <class Key>
void emit(const OrderRow& row, const Item<Key>* items, size_t first, size_t n) noexcept;

// The method for rows longer than a chunk.
template <class Key>
OrderMethod sample_sort(int64_t capacity);

}  // namespace oplane::kernels
