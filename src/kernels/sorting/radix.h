// Stable sorting and selection of one run of items that fits in cache. Key is uint32_t or uint64_t.
#pragma once

#include <span>

#include "kernels/kernel.h"

namespace oplane::kernels {

template <class Key>
struct alignas(8) Item {
  uint32_t position;
  Key key;
};

// By key. `spare` has room for `n` items too.
template <class Key>
void sort_items(Item<Key>* items, Item<Key>* spare, size_t n, Engine engine) noexcept;

// Gives the position of the item that sorting would leave at each of `ranks`. `n` is positive.
template <class Key>
void select_items(Item<Key>* items, Item<Key>* spare, size_t n, std::span<const uint32_t> ranks,
                  uint32_t* positions, Engine engine) noexcept;

}  // namespace oplane::kernels
