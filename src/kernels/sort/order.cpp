#include "kernels/sort/order.h"

#include <algorithm>
#include <array>

#include "core/dims.h"
#include "kernels/element.h"
#include "kernels/sort/passes.h"
#include "kernels/unroll.h"

namespace oplane::kernels {
namespace {

// The first position in [first, end) whose key, less `base`, is below `bound`; or else `end`.
template <class Key>
[[gnu::noinline]] size_t find_below(const OrderRow& row, size_t first, size_t end, Key base,
                                    Key bound) {
  const Key* const keys = keys_of<Key>(row);
  if (row.engine == Engine::kAiCore) {
    // Offsetting both sides by the sign bit allows the cheaper, signed comparison.
    using V = Vec<std::make_signed_t<Key>>;
    constexpr Key kSign = Key{1} << (8 * sizeof(Key) - 1);
    const V offset = simd::to_signed_bits(Vec<Key>::splat(kSign - base));
    const V limit = simd::to_signed_bits(Vec<Key>::splat(kSign + bound));
    const auto is_below = [&](size_t vector) {
      return V::load(keys + first + vector * V::kLanes) + offset < limit;
    };
    while (end - first >= 4 * V::kLanes &&
           !any(is_below(0) | is_below(1) | is_below(2) | is_below(3))) {
      first += 4 * V::kLanes;
    }
  }
  while (first < end && keys[first] - base >= bound) ++first;
  return first;
}

template <class Key>
void prefer_nan(const OrderRow& row, size_t /*task*/) noexcept {
  const size_t nan = find_below<Key>(row, 0, row.length, ~Key{0}, 1);
  if (nan == row.length) return;
  OPLANE_KEEP_ROLLED
  for (size_t i = 0; i < row.count; ++i) row.positions[i] = static_cast<uint32_t>(nan);
}

constexpr int64_t kLongestTiny = 6;
static_assert(kLongestTiny <= 8, "their ranks share 32 bits");

// Counts the keys that go before each. That is quadratic, but has no branch on the data.
template <class Key>
void order_tiny_row(const OrderRow& row, size_t /*task*/) noexcept {
  const Key* const keys = keys_of<Key>(row);
  uint32_t* const positions = row.positions;
  auto* const sorted = reinterpret_cast<Key*>(row.sorted_keys);
  const size_t n = row.length;
  uint32_t ranks = 0;  // Four bits for each key.
  OPLANE_KEEP_ROLLED
  for (size_t i = 1; i < n; ++i) {
    OPLANE_KEEP_ROLLED
    for (size_t j = 0; j < i; ++j) ranks += 1U << 4 * (keys[i] < keys[j] ? j : i);
  }
  OPLANE_KEEP_ROLLED
  for (uint32_t i = 0; i < n; ++i, ranks >>= 4) {
    const size_t rank = ranks & 0xF;
    positions[rank] = i;
    if (sorted != nullptr) sorted[rank] = keys[i];
  }
}

template <class Key>
void order_short_row(const OrderRow& row, size_t /*task*/) noexcept {
  auto* const items = reinterpret_cast<Item<Key>*>(row.scratch);
  const Key* const keys = keys_of<Key>(row);
  const size_t n = row.length;
  OPLANE_KEEP_ROLLED
  for (uint32_t i = 0; i < n; ++i) items[i] = {i, keys[i]};
  if (row.ranks != nullptr) {
    return select_items(items, items + n, n, {row.ranks, row.count}, row.positions, row.engine);
  }
  sort_items(items, items + n, n, row.engine);
  emit(row, items, 0, n);
}

// The first few of many. Each part of the row keeps the best so far, and skips whatever does not
// beat the worst of them, which soon is nearly everything.
constexpr int64_t kMostLeaders = 1024;
constexpr size_t kLeadersPart = 4 * kChunk;

constexpr size_t room_for_leaders(size_t count) { return 2 * count + 16; }
// The last part takes the remainder, so that each has enough elements.
size_t parts_of(size_t length) noexcept { return std::max<size_t>(1, length / kLeadersPart); }
size_t one_task_if_parted(size_t length) noexcept { return parts_of(length) > 1 ? 1 : 0; }

// Odd, so that data with a short period still spreads over all of them.
constexpr size_t hands_for_leaders(size_t count) { return room_for_leaders(count) + 1; }

// A key that the first `row.count` of the keys in [first, end) do not exceed, and few others reach
// in whatever order they come. The keys are dealt like cards, and the hands' lowest are ranked.
template <class Key>
[[gnu::noinline]] Key bound_for_leaders(const OrderRow& row, size_t first, size_t end,
                                        Item<Key>* lowest) {
  const size_t hands = hands_for_leaders(row.count);
  const size_t rounds = (end - first) / hands;
  const Key* const keys = keys_of<Key>(row) + end - rounds * hands;
  const auto lowest_from = [&]<class V>(size_t hand, V least) {
    OPLANE_KEEP_ROLLED
    for (size_t i = 0; i < rounds; ++i)
      least = simd::min(least, simd::load<V>(keys + i * hands + hand));
    return least;
  };
  size_t hand = 0;
  if constexpr (sizeof(Key) == 4) {  // Wider lanes have no minimum.
    using V = Vec<Key>;
    OPLANE_KEEP_ROLLED
    for (; row.engine == Engine::kAiCore && hand + V::kLanes <= hands; hand += V::kLanes) {
      const V least = lowest_from(hand, V::splat(~Key{0}));
      unrolled<V::kLanes>([&](size_t lane) { lowest[hand + lane] = {0, least[lane]}; });
    }
  }
  OPLANE_KEEP_ROLLED
  for (; hand < hands; ++hand) lowest[hand] = {0, lowest_from(hand, ~Key{0})};
  sort_items(lowest, lowest + hands, hands, row.engine);
  return lowest[row.count - 1].key;
}

template <class Key>
void find_leaders(const OrderRow& row, size_t part) noexcept {
  const size_t room = room_for_leaders(row.count);
  const size_t parts = parts_of(row.length);
  const size_t first = part * kLeadersPart;
  const size_t end = part + 1 == parts ? row.length : first + kLeadersPart;
  auto* const items = reinterpret_cast<Item<Key>*>(row.scratch);
  size_t kept = 0;
  Key limit = ~Key{0};  // Once some are kept, only keys below it are of interest.
  bool is_bounded = false;
  for (size_t next = first; next < end; kept = row.count) {
    const size_t resumed = next;
    size_t n = kept;
    while (n < room && next < end) {
      if (kept != 0) next = find_below<Key>(row, next, end, 0, limit);
      if (next == end) break;
      items[n++] = {static_cast<uint32_t>(next), keys_of<Key>(row)[next]};
      ++next;
    }
    sort_items(items, items + room, n, row.engine);
    limit = std::min(limit, items[row.count - 1].key);
    // In random order, each round goes further than all before it. After one that falls far short,
    // the keys are improving as they go, and a pass over them all costs less than more such rounds.
    if (!is_bounded && next < end && 2 * (next - resumed) < resumed - first) {
      is_bounded = true;
      const Key bound = bound_for_leaders(row, first, end, items + room);
      if (bound < limit) limit = bound + 1;
    }
  }
  if (parts == 1) return emit(row, items, 0, kept);
  std::copy_n(items, kept, reinterpret_cast<Item<Key>*>(row.state) + part * kept);
}

template <class Key>
void merge_leaders(const OrderRow& row, size_t /*task*/) noexcept {
  auto* const items = reinterpret_cast<Item<Key>*>(row.state);
  const size_t n = parts_of(row.length) * row.count;
  sort_items(items, items + n, n, row.engine);
  emit(row, items, 0, n);
}

struct Methods {
  std::array<OrderPass, 1> tiny_row;
  std::array<OrderPass, 1> short_row;
  std::array<OrderPass, 2> leaders;
  OrderPass nan;
};

template <class Key>
constexpr Methods kMethods = {
    .tiny_row = {{{one_task, order_tiny_row<Key>}}},
    .short_row = {{{one_task, order_short_row<Key>}}},
    .leaders = {{{parts_of, find_leaders<Key>}, {one_task_if_parted, merge_leaders<Key>}}},
    .nan = {one_task, prefer_nan<Key>},
};

const Methods& methods_for(size_t key_width) {
  return key_width == 4 ? kMethods<uint32_t> : kMethods<uint64_t>;
}

}  // namespace

template <class Key>
[[gnu::noinline]] void emit(const OrderRow& row, const Item<Key>* items, size_t first,
                            size_t n) noexcept {
  if (row.ranks != nullptr) {
    OPLANE_KEEP_ROLLED
    for (size_t i = 0; i < row.count; ++i) {
      if (row.ranks[i] - first < n) row.positions[i] = items[row.ranks[i] - first].position;
    }
    return;
  }
  n = std::min(n, row.count - first);
  uint32_t* const positions = row.positions + first;
  Key* const keys =
      row.sorted_keys != nullptr ? reinterpret_cast<Key*>(row.sorted_keys) + first : nullptr;
  size_t i = 0;
  if (sizeof(Key) == 4 && row.engine == Engine::kAiCore) {
    using V = Vec<Key>;
    OPLANE_KEEP_ROLLED
    for (; i + V::kLanes <= n; i += V::kLanes) {
      even_lanes(V::load(items + i), V::load(items + i + V::kLanes / 2)).store(positions + i);
      if (keys != nullptr) load_keys(items + i).store(keys + i);
    }
  }
  OPLANE_KEEP_ROLLED
  for (; i < n; ++i) {
    positions[i] = items[i].position;
    if (keys != nullptr) keys[i] = items[i].key;
  }
}

template void emit(const OrderRow&, const Item<uint32_t>*, size_t, size_t) noexcept;
template void emit(const OrderRow&, const Item<uint64_t>*, size_t, size_t) noexcept;

OrderMethod order_method(size_t key_width, int64_t capacity, int64_t count, bool is_prefix) {
  const Methods& methods = methods_for(key_width);
  const int64_t item_bytes = key_width == 4 ? sizeof(Item<uint32_t>) : sizeof(Item<uint64_t>);
  const auto room = static_cast<int64_t>(room_for_leaders(static_cast<size_t>(count)));
  if (is_prefix && count <= kMostLeaders && capacity >= 4 * room) {
    const auto parts = static_cast<int64_t>(parts_of(static_cast<size_t>(capacity)));
    const auto hands = static_cast<int64_t>(hands_for_leaders(static_cast<size_t>(count)));
    const int64_t scratch_bytes = (room + 2 * hands) * item_bytes;
    if (parts == 1) return {std::span(methods.leaders).first(1), 0, scratch_bytes};
    return {methods.leaders, 2 * parts * count * item_bytes, scratch_bytes};
  }
  if (is_prefix && count == capacity && capacity <= kLongestTiny) return {methods.tiny_row, 0, 0};
  if (capacity <= int64_t{kChunk}) return {methods.short_row, 0, 2 * capacity * item_bytes};
  return key_width == 4 ? sample_sort<uint32_t>(capacity) : sample_sort<uint64_t>(capacity);
}

const OrderPass& nan_pass(size_t key_width) { return methods_for(key_width).nan; }

}  // namespace oplane::kernels
