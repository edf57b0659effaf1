// Two counting passes order the items by the leading bits of their range. That leaves few out of
// place, whatever the width of the keys, and those are sorted in the same way.
#include "kernels/sort/radix.h"

#include <algorithm>
#include <array>
#include <bit>
#include <utility>

#include "kernels/element.h"
#include "kernels/unroll.h"

namespace oplane::kernels {
namespace {

constexpr int kWidestDigit = 11;
constexpr size_t kLongestInserted = 24;
constexpr size_t kShortestRanked = 5;
// Ranking is quadratic, so it pays for longer runs when a vector holds more keys.
template <class Key>
constexpr size_t kLongestRanked = 16 * Vec<Key>::kLanes;
// With more ranks than this, sorting everything is as fast as selecting.
constexpr size_t kMostSelected = 16;

using Counts = std::array<uint32_t, size_t{1} << kWidestDigit>;

template <class Key>
struct Range {
  Key lowest;
  int bits;  // Of the highest key less the lowest.
};

template <class Key>
struct Digit {
  Key lowest;
  int shift;
  size_t mask;

  size_t of(Key key) const { return static_cast<size_t>((key - lowest) >> shift) & mask; }
};

// Two digits then tell nearly all items apart, even floats, which use their range unevenly.
int digit_bits_for(size_t n) { return std::min<int>(kWidestDigit, std::bit_width(n) / 2 + 4); }

template <class Key>
[[gnu::noinline]] Range<Key> range_of(const Item<Key>* items, size_t n, Engine engine) {
  Key lowest = items[0].key;
  Key highest = lowest;
  size_t i = 0;
  if constexpr (sizeof(Key) == 4) {  // Wider lanes have no minimum.
    if (engine == Engine::kAiCore) {
      using V = Vec<Key>;
      V lows = V::splat(lowest);
      V highs = lows;
      OPLANE_KEEP_ROLLED
      for (; i + V::kLanes <= n; i += V::kLanes) {
        lows = simd::min(lows, load_keys(items + i));
        highs = simd::max(highs, load_keys(items + i));
      }
      lowest = fold_lanes(lows, simd::min<V>);
      highest = fold_lanes(highs, simd::max<V>);
    }
  }
  OPLANE_KEEP_ROLLED
  for (; i < n; ++i) {
    lowest = std::min(lowest, items[i].key);
    highest = std::max(highest, items[i].key);
  }
  return {lowest, static_cast<int>(std::bit_width(highest - lowest))};
}

[[gnu::noinline]] void counts_to_starts(Counts& counts, size_t last, Engine engine) {
  if (engine == Engine::kAiCpu || last < Vec<uint32_t>::kLanes) {
    uint32_t start = 0;
    OPLANE_KEEP_ROLLED
    for (size_t i = 0; i <= last; ++i) start += std::exchange(counts[i], start);
    return;
  }
  using V = Vec<uint32_t>;
  const V zero = 0;
  V start = zero;
  OPLANE_KEEP_ROLLED
  for (size_t i = 0; i < last; i += V::kLanes) {
    const V own = V::load(&counts[i]);
    const V pairs = own + simd::shuffle<3, 4, 5, 6>(zero, own);
    const V sums = pairs + simd::shuffle<2, 3, 4, 5>(zero, pairs);
    (start + sums - own).store(&counts[i]);
    start += simd::shuffle<3, 3, 3, 3>(sums, sums);
  }
}

// A stable counting sort by one digit. It turns `counts` into where each value's items end.
template <class Key>
[[gnu::noinline]] void distribute(const Item<Key>* from, Item<Key>* to, size_t n,
                                  const Digit<Key>& by, Counts& counts, Engine engine) {
  const Digit<Key> digit = by;
  counts_to_starts(counts, digit.mask, engine);
  for (const Item<Key>& item : std::span(from, n)) {
    std::memcpy(to + counts[digit.of(item.key)]++, &item, sizeof(item));
  }
}

// Returns how many low bits it ignored. Its counts stay out of the recursion's stack frames.
template <class Key>
[[gnu::noinline]] int sort_by_leading_bits(Item<Key>* items, Item<Key>* spare, size_t n,
                                           Range<Key> range, Engine engine) {
  const int bits = std::min(digit_bits_for(n), (range.bits + 1) / 2);
  const int ignored = std::max(0, range.bits - 2 * bits);
  const size_t mask = (size_t{1} << bits) - 1;
  Counts low;
  Counts high;
  std::fill_n(low.begin(), mask + 1, 0);
  std::fill_n(high.begin(), mask + 1, 0);
  const Digit<Key> both{range.lowest, ignored, SIZE_MAX};
  for (const Item<Key>& item : std::span(items, n)) {
    const size_t digits = both.of(item.key);
    ++low[digits & mask];
    ++high[digits >> bits];
  }
  distribute<Key>(items, spare, n, {range.lowest, ignored, mask}, low, engine);
  distribute<Key>(spare, items, n, {range.lowest, ignored + bits, mask}, high, engine);
  return ignored;
}

// The first item from `i` on whose key is below the one before it; or else at least `n`.
template <class Key>
size_t next_descent(const Item<Key>* items, size_t i, size_t n, Engine engine) {
  if (engine == Engine::kAiCore) {
    OPLANE_KEEP_ROLLED
    for (; i + Vec<Key>::kLanes <= n; i += Vec<Key>::kLanes) {
      const uint32_t descents = bitmask(load_keys(items + i) < load_keys(items + i - 1));
      if (descents != 0) return i + static_cast<size_t>(std::countr_zero(descents));
    }
  }
  while (i < n && items[i - 1].key <= items[i].key) ++i;
  return i;
}

template <class Key>
void sort_by_insertion(Item<Key>* items, size_t n) {
  OPLANE_KEEP_ROLLED
  for (size_t i = 1; i < n; ++i) {
    const Item<Key> item = items[i];
    size_t place = i;
    for (; place != 0 && item.key < items[place - 1].key; --place) items[place] = items[place - 1];
    items[place] = item;
  }
}

// Counts the items that go before each, a vector of them at a time and with no branch on the data.
template <class Key>
[[gnu::noinline]] void sort_by_ranking(Item<Key>* items, Item<Key>* spare, size_t n) {
  using Signed = std::make_signed_t<Key>;  // Vectors compare these in one instruction.
  using V = Vec<Signed>;
  static constexpr std::array<Signed, 4> kLaneNumbers = {0, 1, 2, 3};
  std::array<Signed, kLongestRanked<Key> + V::kLanes> keys;
  std::array<Signed, kLongestRanked<Key>> ranks;
  OPLANE_KEEP_ROLLED
  for (size_t i = 0; i < n; ++i) {
    spare[i] = items[i];
    keys[i] = static_cast<Signed>(items[i].key) ^ std::numeric_limits<Signed>::min();
  }
  V(0).store(&keys[n]);
  for (size_t first = 0; first < n; first += V::kLanes) {
    const V own = V::load(&keys[first]);
    V rank = V::splat(static_cast<Signed>(first)) + V::load(kLaneNumbers.data());
    // Greater keys on the left lower the rank, lesser ones on the right raise it. Truth is -1.
    const V place = rank;
    size_t i = 0;
    OPLANE_KEEP_ROLLED
    for (; i < first; ++i) rank += V::from_raw((own < V::splat(keys[i])).raw);
    OPLANE_KEEP_ROLLED
    for (; i < std::min(n, first + V::kLanes); ++i) {
      const V other = V::splat(keys[i]);
      const auto is_left = V::splat(static_cast<Signed>(i)) < place;
      rank += V::from_raw((is_left & (own < other)).raw);
      rank -= V::from_raw((!is_left && other < own).raw);
    }
    OPLANE_KEEP_ROLLED
    for (; i < n; ++i) rank -= V::from_raw((V::splat(keys[i]) < own).raw);
    rank.store(&ranks[first]);
  }
  OPLANE_KEEP_ROLLED
  for (size_t i = 0; i < n; ++i) items[static_cast<size_t>(ranks[i])] = spare[i];
}

}  // namespace

template <class Key>
[[gnu::noinline]] void sort_items(Item<Key>* items, Item<Key>* spare, size_t n,
                                  Engine engine) noexcept {
  if (engine == Engine::kAiCore && n >= kShortestRanked && n <= kLongestRanked<Key>) {
    return sort_by_ranking(items, spare, n);
  }
  if (n <= kLongestInserted) return sort_by_insertion(items, n);

  const Range<Key> range = range_of(items, n, engine);
  if (range.bits == 0) return;
  const int ignored = sort_by_leading_bits(items, spare, n, range, engine);
  if (ignored == 0) return;

  const Digit<Key> leading{range.lowest, ignored, SIZE_MAX};
  for (size_t i = 1; (i = next_descent(items, i, n, engine)) < n;) {
    const size_t shared = leading.of(items[i].key);
    size_t first = i - 1;
    while (first != 0 && leading.of(items[first - 1].key) == shared) --first;
    while (i < n && leading.of(items[i].key) == shared) ++i;
    sort_items(items + first, spare, i - first, engine);
  }
}

template <class Key>
void select_items(Item<Key>* items, Item<Key>* spare, size_t n, std::span<const uint32_t> ranks,
                  uint32_t* positions, Engine engine) noexcept {
  if (n <= kLongestRanked<Key> || ranks.size() > kMostSelected) {
    sort_items(items, spare, n, engine);
    OPLANE_KEEP_ROLLED
    for (const uint32_t rank : ranks) *positions++ = items[rank].position;
    return;
  }
  const Range<Key> range = range_of(items, n, engine);
  const int bits = std::min<int>(kWidestDigit, std::bit_width(n));
  const Digit<Key> digit{range.lowest, std::max(0, range.bits - bits), (size_t{1} << bits) - 1};
  Counts ends;
  std::fill_n(ends.begin(), digit.mask + 1, 0);
  OPLANE_KEEP_ROLLED
  for (const Item<Key>& item : std::span(items, n)) ++ends[digit.of(item.key)];
  distribute(items, spare, n, digit, ends, engine);
  size_t last_sorted = SIZE_MAX;
  for (const uint32_t rank : ranks) {
    const size_t bucket = digit.of(spare[rank].key);
    if (std::exchange(last_sorted, bucket) != bucket) {
      const size_t first = bucket == 0 ? 0 : ends[bucket - 1];
      sort_items(spare + first, items, ends[bucket] - first, engine);
    }
    *positions++ = spare[rank].position;
  }
}

template void sort_items(Item<uint32_t>*, Item<uint32_t>*, size_t, Engine) noexcept;
template void sort_items(Item<uint64_t>*, Item<uint64_t>*, size_t, Engine) noexcept;
template void select_items(Item<uint32_t>*, Item<uint32_t>*, size_t, std::span<const uint32_t>,
                           uint32_t*, Engine) noexcept;
template void select_items(Item<uint64_t>*, Item<uint64_t>*, size_t, std::span<const uint32_t>,
                           uint32_t*, Engine) noexcept;

}  // namespace oplane::kernels
