#include "kernels/sorting/groups.h"

#include <algorithm>
#include <array>

#include "kernels/sorting/radix.h"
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
size_t group_rows(const Grouping& grouping) noexcept {
  const Grouping g = grouping;
  const auto* const keys = reinterpret_cast<const Key*>(g.keys);
  auto* const items = reinterpret_cast<Item<Key>*>(g.scratch);
  if (g.order == nullptr) {
    // Stable sorts, from the last column to the first.
    for (size_t column = g.columns; column-- != 0;) {
      OPLANE_KEEP_ROLLED
      for (uint32_t i = 0; i < g.rows; ++i) {
        const uint32_t row = column + 1 == g.columns ? i : items[i].position;
        items[i] = {row, keys[row * g.columns + column]};
      }
      sort_items(items, items + g.rows, g.rows, g.engine);
    }
  }
  const auto same = [&](Key a, Key b) { return a == b && !(g.has_nan && a == ~Key{0}); };
  size_t groups = 0;
  const Key* previous = nullptr;
  for (size_t i = 0; i < g.rows; ++i) {
    const uint32_t row = g.order != nullptr ? g.order[i] : items[i].position;
    const Key* const own = keys + row * g.columns;
    if (previous == nullptr || !std::equal(own, own + g.columns, previous, same)) {
      g.firsts[groups] = row;
      g.counts[groups++] = 0;
    }
    ++g.counts[groups - 1];
    g.group_of[row] = static_cast<uint32_t>(groups - 1);
    previous = own;
  }
  return groups;
}

}  // namespace

SearchFunction search(size_t key_width) {
  return key_width == 4 ? search_keys<uint32_t> : search_keys<uint64_t>;
}

GroupFunction group(size_t key_width) {
  return key_width == 4 ? group_rows<uint32_t> : group_rows<uint64_t>;
}

void tally(size_t n, const uint32_t* bins, const double* weights, double* totals) noexcept {
  OPLANE_KEEP_ROLLED
  for (size_t i = 0; i < n; ++i) totals[bins[i]] += weights != nullptr ? weights[i] : 1;
}

}  // namespace oplane::kernels
