#include "kernels/sort/groups.h"

#include <algorithm>
#include <array>
#include <bit>
#include <cstring>

#include "kernels/sort/radix.h"
#include "kernels/unroll.h"

namespace oplane::kernels {
namespace {

// Without a branch on the data, and several at a time so that their loads overlap.
template <class Key>
void search_keys(size_t n, const std::byte* key_bytes, const std::byte* sorted_bytes, size_t length,
                 bool right, uint32_t* out) noexcept {
  constexpr size_t kInterleaved = 4;
  const auto* const keys = reinterpret_cast<const Key*>(key_bytes);
  const auto* const sorted = reinterpret_cast<const Key*>(sorted_bytes);
  for (size_t first = 0; first < n; first += kInterleaved) {
    const auto index = [&](size_t j) { return std::min(first + j, n - 1); };
    std::array<Key, kInterleaved> bounds;
    std::array<size_t, kInterleaved> places{};
    unrolled<kInterleaved>([&](size_t j) { bounds[j] = keys[index(j)] + (right ? 1 : 0); });
    // Each answer is one of the `choices` places from its own on.
    for (size_t choices = length + 1; choices > 1; choices -= choices / 2) {
      const size_t half = choices / 2;
      unrolled<kInterleaved>(
          [&](size_t j) { places[j] += half * size_t{sorted[places[j] + half - 1] < bounds[j]}; });
    }
    unrolled<kInterleaved>([&](size_t j) {
      const bool has_wrapped = right && bounds[j] == 0;
      out[index(j)] = static_cast<uint32_t>(has_wrapped ? length : places[j]);
    });
  }
}

template <class Key>
void sort_rows(const Grouping& grouping, size_t column) noexcept {
  const Grouping g = grouping;
  const auto* const keys = reinterpret_cast<const Key*>(g.keys);
  auto* const items = reinterpret_cast<Item<Key>*>(g.scratch);
  OPLANE_KEEP_ROLLED
  for (uint32_t i = 0; i < g.rows; ++i) {
    const uint32_t row = column + 1 == g.columns ? i : items[i].position;
    items[i] = {row, keys[row * g.columns + column]};
  }
  sort_items(items, items + g.rows, g.rows, g.engine);
}

template <class Key>
size_t group_rows(const Grouping& grouping, size_t first, size_t last, size_t groups) noexcept {
  const Grouping g = grouping;
  const auto* const items = reinterpret_cast<const Item<Key>*>(g.scratch);
  const auto keys_of = [&](size_t i) {
    const size_t place = g.order != nullptr ? i : items[i].position;
    return reinterpret_cast<const Key*>(g.keys) + place * g.columns;
  };
  const auto same = [&](Key a, Key b) { return a == b && !(g.has_nan && a == ~Key{0}); };
  const Key* previous = first == 0 ? nullptr : keys_of(first - 1);
  for (size_t i = first; i < last; ++i) {
    const uint32_t row = g.order != nullptr ? g.order[i] : items[i].position;
    const Key* const own = keys_of(i);
    if (previous == nullptr || !std::equal(own, own + g.columns, previous, same)) {
      if (g.counts != nullptr) g.counts[groups] = 0;
      g.firsts[groups++] = row;
    }
    if (g.counts != nullptr) g.counts[groups - 1] += g.weights != nullptr ? g.weights[row] : 1;
    if (g.group_of != nullptr) g.group_of[row] = static_cast<uint32_t>(groups - 1);
    previous = own;
  }
  return groups;
}

// Its memory is a hash table in which a new element evicts the old, so no input makes it slow.
template <class Bits>
size_t sift_elements(const Sifting& sifting, size_t first, size_t last,
                     size_t kept_before) noexcept {
  using Float = std::conditional_t<sizeof(Bits) == 4, float, double>;
  constexpr int kBits = 8 * sizeof(Bits);
  constexpr auto kGoldenRatio = static_cast<Bits>(0x9E3779B97F4A7C15 >> (64 - kBits));
  constexpr size_t kMostSlots = kSiftingScratchBytes / sizeof(Item<uint64_t>);
  const Sifting s = sifting;
  const auto* const elements = reinterpret_cast<const Bits*>(s.elements);
  auto* const kept = reinterpret_cast<Bits*>(s.kept);
  auto* const slots = reinterpret_cast<Item<Bits>*>(s.scratch);
  const int slot_bits = static_cast<int>(std::bit_width(std::min(s.length, kMostSlots - 1)));
  const auto slot_of = [&](Bits bits) -> Item<Bits>& {
    return slots[bits * kGoldenRatio >> (kBits - slot_bits)];
  };
  if (first == 0) {
    // An empty slot holds bits that belong in another.
    std::memset(slots, 0, sizeof(Item<Bits>) << slot_bits);
    slot_of(0).key = 1;
  }
  auto count = static_cast<uint32_t>(kept_before);
  OPLANE_KEEP_ROLLED
  for (size_t i = first; i < last; ++i) {
    const Bits bits = elements[i];
    Item<Bits>& slot = slot_of(bits);
    uint32_t place = slot.position;
    if (slot.key != bits) {
      place = count++;
      kept[place] = bits;
      if (s.counts != nullptr) s.counts[place] = 0;
      if (!s.is_float || !simd::isnan(std::bit_cast<Float>(bits))) slot = {place, bits};
    }
    if (s.counts != nullptr) ++s.counts[place];
    if (s.kept_as != nullptr) s.kept_as[i] = place;
  }
  return count;
}

}  // namespace

SearchFunction search(size_t key_width) {
  return key_width == 4 ? search_keys<uint32_t> : search_keys<uint64_t>;
}

GroupFunctions group(size_t key_width) {
  if (key_width == 4) return {sort_rows<uint32_t>, group_rows<uint32_t>};
  return {sort_rows<uint64_t>, group_rows<uint64_t>};
}

SiftFunction sift(size_t width) {
  return width == 4 ? sift_elements<uint32_t> : sift_elements<uint64_t>;
}

}  // namespace oplane::kernels
