#include "kernels/sorting/order.h"

#include <algorithm>
#include <array>
#include <bit>
#include <utility>

#include "core/dims.h"
#include "kernels/element.h"
#include "kernels/sorting/radix.h"
#include "kernels/unroll.h"

namespace oplane::kernels {
namespace {

// A row up to this long is sorted in one task, and a longer one is cut into chunks of this length.
constexpr size_t kChunk = size_t{1} << 15;

size_t one_task(size_t /*length*/) noexcept { return 1; }

template <class Key>
const Key* keys_of(const OrderRow& row) {
  return reinterpret_cast<const Key*>(row.keys);
}

// Writes the wanted positions among `n` sorted items, the first of which has rank `first`.
template <class Key>
[[gnu::noinline]] void emit(const OrderRow& row, const Item<Key>* items, size_t first, size_t n) {
  uint32_t* const positions = row.positions;
  if (row.ranks == nullptr) {
    const size_t end = std::min(row.count, first + n);
    OPLANE_KEEP_ROLLED
    for (size_t rank = first; rank < end; ++rank) positions[rank] = items[rank - first].position;
    return;
  }
  OPLANE_KEEP_ROLLED
  for (size_t i = 0; i < row.count; ++i) {
    if (row.ranks[i] - first < n) positions[i] = items[row.ranks[i] - first].position;
  }
}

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

template <class Key>
void find_leaders(const OrderRow& row, size_t part) noexcept {
  const size_t room = room_for_leaders(row.count);
  const size_t parts = parts_of(row.length);
  const size_t end = part + 1 == parts ? row.length : (part + 1) * kLeadersPart;
  auto* const items = reinterpret_cast<Item<Key>*>(row.scratch);
  size_t kept = 0;
  for (size_t next = part * kLeadersPart; next < end; kept = row.count) {
    size_t n = kept;
    while (n < room && next < end) {
      if (kept != 0) next = find_below<Key>(row, next, end, 0, items[kept - 1].key);
      if (next == end) break;
      items[n++] = {static_cast<uint32_t>(next), keys_of<Key>(row)[next]};
      ++next;
    }
    sort_items(items, items + room, n, row.engine);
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

// A long row is a sample sort. Splitters drawn from the row cut it into buckets of about equal size
// however its keys are distributed, and only the buckets that hold a wanted rank are sorted.
constexpr size_t kMostBuckets = 256;
constexpr size_t kSamplesPerBucket = 16;
constexpr size_t kInterleaved = 4;

size_t chunks_of(size_t length) noexcept { return divide_up(length, kChunk); }
[[gnu::noinline]] size_t buckets_of(size_t length) noexcept {
  return std::min(kMostBuckets, std::bit_ceil(divide_up(length, kChunk / 2)));
}

using PerBucket = std::array<uint32_t, kMostBuckets>;

// The start of a long row's state. The arrays whose size depends on the length follow it.
struct Buckets {
  // A search tree of Items, in which the children of node i are 2i and 2i + 1.
  std::array<Item<uint64_t>, kMostBuckets> splitters;
  PerBucket starts;
  PerBucket sizes;  // 0 for a bucket that is not wanted.

  // For each chunk: its counts, and then where its share of each bucket goes.
  PerBucket* shares() { return reinterpret_cast<PerBucket*>(this + 1); }
  uint8_t* bucket_of_each(size_t length) {
    return reinterpret_cast<uint8_t*>(shares() + chunks_of(length));
  }
  // Twice `length` of them.
  template <class Key>
  Item<Key>* items(size_t length) {
    return reinterpret_cast<Item<Key>*>(bucket_of_each(length) + round_up<size_t>(length, 16));
  }

  static Buckets& of(const OrderRow& row) { return *reinterpret_cast<Buckets*>(row.state); }
  static int64_t bytes(int64_t length, int64_t item_bytes) {
    const size_t fixed =
        sizeof(Buckets) + chunks_of(static_cast<size_t>(length)) * sizeof(PerBucket);
    return static_cast<int64_t>(fixed) + round_up<int64_t>(length, 16) + 2 * length * item_bytes;
  }
};

// Positions break ties, so that even a row of equal keys splits.
template <class Key>
bool precedes(const Item<Key>& splitter, Key key, uint32_t position) {
  if constexpr (sizeof(Key) == 4) {
    static_assert(std::endian::native == std::endian::little);
    return simd::load<uint64_t>(&splitter) < (uint64_t{key} << 32 | position);
  } else {
    return (splitter.key < key) | ((splitter.key == key) & (splitter.position < position));
  }
}

template <class Key>
void choose_splitters(const OrderRow& row, size_t /*task*/) noexcept {
  const size_t buckets = buckets_of(row.length);
  if (buckets == 1) return;
  Buckets& state = Buckets::of(row);
  Item<Key>* const samples = state.items<Key>(row.length);
  const size_t n = buckets * kSamplesPerBucket;
  const size_t gap = row.length / n;
  OPLANE_KEEP_ROLLED
  for (uint32_t i = 0; i < n; ++i) {
    // Uneven steps, or periodic data would show only one of its phases.
    const auto position = static_cast<uint32_t>(i * gap + (i * 0x9E3779B9U >> 8) % gap);
    samples[i] = {position, keys_of<Key>(row)[position]};
  }
  sort_items(samples, samples + n, n, row.engine);
  auto* const tree = reinterpret_cast<Item<Key>*>(state.splitters.data());
  OPLANE_KEEP_ROLLED
  for (size_t node = 1; node < buckets; ++node) {
    tree[node] = samples[((2 * node + 1) * n >> std::bit_width(node)) - n];
  }
}

template <class Key>
void classify(const OrderRow& row, size_t chunk) noexcept {
  Buckets& state = Buckets::of(row);
  const auto* const tree = reinterpret_cast<const Item<Key>*>(state.splitters.data());
  const Key* const keys = keys_of<Key>(row);
  uint8_t* const bucket_of = state.bucket_of_each(row.length);
  const size_t buckets = buckets_of(row.length);
  const size_t first = chunk * kChunk;
  const size_t last = first + std::min(kChunk, row.length - first) - 1;
  for (size_t i = first; i <= last; i += kInterleaved) {
    std::array<size_t, kInterleaved> nodes;
    std::array<Key, kInterleaved> own;
    unrolled<kInterleaved>([&](size_t j) {
      nodes[j] = 1;
      own[j] = keys[std::min(i + j, last)];
    });
    while (nodes[0] < buckets) {
      unrolled<kInterleaved>([&](size_t j) {
        nodes[j] = 2 * nodes[j] + precedes(tree[nodes[j]], own[j], static_cast<uint32_t>(i + j));
      });
    }
    unrolled<kInterleaved>(
        [&](size_t j) { bucket_of[i + j] = static_cast<uint8_t>(nodes[j] - buckets); });
  }
  PerBucket& counts = state.shares()[chunk];
  counts.fill(0);
  OPLANE_KEEP_ROLLED
  for (size_t i = first; i <= last; ++i) ++counts[bucket_of[i]];
}

void place_buckets(const OrderRow& row, size_t /*task*/) noexcept {
  Buckets& state = Buckets::of(row);
  const std::span shares(state.shares(), chunks_of(row.length));
  const size_t buckets = buckets_of(row.length);
  uint32_t end = 0;
  for (size_t bucket = 0; bucket < buckets; ++bucket) {
    const uint32_t start = end;
    OPLANE_KEEP_ROLLED
    for (PerBucket& share : shares) end += std::exchange(share[bucket], end);
    const auto is_inside = [&](uint32_t rank) { return rank >= start && rank < end; };
    const bool is_wanted = row.ranks == nullptr
                               ? start < row.count
                               : std::any_of(row.ranks, row.ranks + row.count, is_inside);
    state.starts[bucket] = start;
    state.sizes[bucket] = is_wanted ? end - start : 0;
  }
}

template <class Key>
void fill_buckets(const OrderRow& row, size_t chunk) noexcept {
  Buckets& state = Buckets::of(row);
  const Key* const keys = keys_of<Key>(row);
  const uint8_t* const bucket_of = state.bucket_of_each(row.length);
  Item<Key>* const items = state.items<Key>(row.length);
  PerBucket& next = state.shares()[chunk];
  const size_t first = chunk * kChunk;
  const size_t end = first + std::min(kChunk, row.length - first);
  for (size_t i = first; i < end; ++i) {
    const size_t bucket = bucket_of[i];
    if (state.sizes[bucket] != 0) items[next[bucket]++] = {static_cast<uint32_t>(i), keys[i]};
  }
}

template <class Key>
void sort_bucket(const OrderRow& row, size_t bucket) noexcept {
  Buckets& state = Buckets::of(row);
  const size_t n = state.sizes[bucket];
  if (n == 0) return;
  Item<Key>* const items = state.items<Key>(row.length) + state.starts[bucket];
  // The thread's scratch is already in its cache.
  auto* const spare = n <= kChunk ? reinterpret_cast<Item<Key>*>(row.scratch) : items + row.length;
  sort_items(items, spare, n, row.engine);
  emit(row, items, state.starts[bucket], n);
}

struct Methods {
  std::array<OrderPass, 1> short_row;
  std::array<OrderPass, 2> leaders;
  std::array<OrderPass, 5> long_row;
  OrderPass nan;
};

template <class Key>
constexpr Methods kMethods = {
    .short_row = {{{one_task, order_short_row<Key>}}},
    .leaders = {{{parts_of, find_leaders<Key>}, {one_task_if_parted, merge_leaders<Key>}}},
    .long_row = {{{one_task, choose_splitters<Key>},
                  {chunks_of, classify<Key>},
                  {one_task, place_buckets},
                  {chunks_of, fill_buckets<Key>},
                  {buckets_of, sort_bucket<Key>}}},
    .nan = {one_task, prefer_nan<Key>},
};

const Methods& methods_for(size_t key_width) {
  return key_width == 4 ? kMethods<uint32_t> : kMethods<uint64_t>;
}

}  // namespace

OrderMethod order_method(size_t key_width, int64_t capacity, int64_t count, bool is_prefix) {
  const Methods& methods = methods_for(key_width);
  const int64_t item_bytes = key_width == 4 ? sizeof(Item<uint32_t>) : sizeof(Item<uint64_t>);
  const auto room = static_cast<int64_t>(room_for_leaders(static_cast<size_t>(count)));
  if (is_prefix && count <= kMostLeaders && capacity >= 4 * room) {
    const auto parts = static_cast<int64_t>(parts_of(static_cast<size_t>(capacity)));
    if (parts == 1) return {std::span(methods.leaders).first(1), 0, 2 * room * item_bytes};
    return {methods.leaders, 2 * parts * count * item_bytes, 2 * room * item_bytes};
  }
  if (capacity <= int64_t{kChunk}) return {methods.short_row, 0, 2 * capacity * item_bytes};
  return {methods.long_row, Buckets::bytes(capacity, item_bytes), int64_t{kChunk} * item_bytes};
}

const OrderPass& nan_pass(size_t key_width) { return methods_for(key_width).nan; }

}  // namespace oplane::kernels
