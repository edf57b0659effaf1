// Stable sorting and selection of one run of items that fits in cache. Key is uint32_t or uint64_t.
#pragma once

#include <bit>
#include <span>

#include "kernels/kernel.h"
#include "simd/functions.h"
#include "simd/shuffle.h"

namespace oplane::kernels {

template <class Key>
struct alignas(8) Item {
  uint32_t position;
  Key key;
};

// The order of a stable sort, without a branch.
template <class Key>
bool precedes(const Item<Key>& item, Key key, uint32_t position) {
  if constexpr (sizeof(Key) == 4) {
    static_assert(std::endian::native == std::endian::little);
    return simd::load<uint64_t>(&item) < (uint64_t{key} << 32 | position);
  } else {
    return (item.key < key) | ((item.key == key) & (item.position < position));
  }
}

// The keys of as many items as a vector holds.
template <class Key>
simd::Vec<Key> load_keys(const Item<Key>* items) {
  using V = simd::Vec<Key>;
  return odd_lanes(V::load(items), V::load(items + V::kLanes / 2));
}

// By key. `spare` has room for `n` items too.
template <class Key>
void sort_items(Item<Key>* items, Item<Key>* spare, size_t n, Engine engine) noexcept;

// Gives the position of the item that sorting would leave at each of `ranks`. `n` is positive.
template <class Key>
void select_items(Item<Key>* items, Item<Key>* spare, size_t n, std::span<const uint32_t> ranks,
                  uint32_t* positions, Engine engine) noexcept;

}  // namespace oplane::kernels
