// Splitters drawn from a long row cut it into buckets of about equal size, however its keys are
// distributed. Only the buckets that hold a wanted rank are sorted, each within the cache.
#include <algorithm>
#include <array>
#include <bit>
#include <cstring>
#include <utility>

#include "core/dims.h"
#include "kernels/element.h"
#include "kernels/sort/passes.h"
#include "kernels/unroll.h"

namespace oplane::kernels {
namespace {

constexpr size_t kMostBuckets = 256;
constexpr size_t kKeysPerBucket = 8192;
constexpr size_t kSamplesPerBucket = 16;
// Chance makes a bucket this many times its share less than once in 10^12.
constexpr size_t kLargestShare = 6;
// Floats crowd into a few of the cells, so there are many cells to a bucket.
constexpr size_t kCellsPerBucket = 512;
constexpr size_t kMostCells = size_t{1} << 16;

size_t chunks_of(size_t length) noexcept { return divide_up(length, kChunk); }
size_t buckets_of(size_t length) noexcept {
  return std::min(kMostBuckets, divide_up(length, kKeysPerBucket));
}

// The items that a thread's scratch holds, for rows up to that long.
size_t scratch_items(size_t length) {
  return kLargestShare * std::max(kKeysPerBucket, length / kMostBuckets);
}

using PerBucket = std::array<uint32_t, kMostBuckets>;

// Equal parts of the keys between the first and the last splitter. The end ones reach further.
template <class Key>
struct Cells {
  Key lowest;
  Key highest;
  int shift;

  template <class V>
  V of(V keys) const {
    return (simd::min(simd::max(keys, lowest), highest) - lowest) >> shift;
  }
};

// Finds a key's bucket: a table of cells says where to start, and a binary search does the rest.
// Positions break ties, so that even a row of equal keys splits.
template <class Key>
struct alignas(16) Classifier {
  Cells<Key> cells;
  size_t first_step;  // A power of two that covers the cell with most splitters.
  std::array<uint8_t, kMostCells> first_bucket;
  // Bucket b ends at splitter b. Those past the last are above everything, for steps to land on.
  std::array<Item<Key>, 2 * kMostBuckets> splitters;
};

// The start of a row's state. The arrays whose size depends on the length follow it.
struct Buckets {
  alignas(16) std::array<std::byte, sizeof(Classifier<uint64_t>)> classifier_bytes;
  PerBucket sizes;  // 0 for a bucket that is not wanted.

  template <class Key>
  Classifier<Key>& classifier() {
    return *reinterpret_cast<Classifier<Key>*>(classifier_bytes.data());
  }
  // For each chunk: its counts, and then where its share of each bucket goes. One more row
  // says where the buckets end.
  PerBucket* shares() { return reinterpret_cast<PerBucket*>(this + 1); }
  uint8_t* bucket_of_each(size_t length) {
    return reinterpret_cast<uint8_t*>(shares() + chunks_of(length) + 1);
  }
  template <class Key>
  Item<Key>* items(size_t length) {
    return reinterpret_cast<Item<Key>*>(bucket_of_each(length) + round_up<size_t>(length, 16));
  }

  static Buckets& of(const OrderRow& row) { return *reinterpret_cast<Buckets*>(row.state); }
  static int64_t bytes(int64_t length, int64_t item_bytes) {
    const size_t fixed =
        sizeof(Buckets) + (chunks_of(static_cast<size_t>(length)) + 1) * sizeof(PerBucket);
    return static_cast<int64_t>(fixed) + round_up<int64_t>(length, 16) * (1 + item_bytes);
  }
};

// Leaves `n` of the row's items in the scratch, sorted.
template <class Key>
const Item<Key>* sample(const OrderRow& row, size_t n) {
  auto* const samples = reinterpret_cast<Item<Key>*>(row.scratch);
  const size_t gap = row.length / n;
  OPLANE_KEEP_ROLLED
  for (uint32_t i = 0; i < n; ++i) {
    // Uneven steps, or periodic data would show only one of its phases.
    const auto position = static_cast<uint32_t>(i * gap + (i * 0x9E3779B9U >> 8) % gap);
    samples[i] = {position, keys_of<Key>(row)[position]};
  }
  sort_items(samples, samples + n, n, row.engine);
  return samples;
}

template <class Key>
void choose_splitters(const OrderRow& row, size_t /*task*/) noexcept {
  Classifier<Key>& classifier = Buckets::of(row).classifier<Key>();
  auto& splitters = classifier.splitters;
  const size_t count = buckets_of(row.length) - 1;
  const Item<Key>* const samples =
      count > 0 ? sample<Key>(row, (count + 1) * kSamplesPerBucket) : nullptr;
  OPLANE_KEEP_ROLLED
  for (size_t i = 0; i < splitters.size(); ++i) {
    splitters[i] = i < count ? samples[(i + 1) * kSamplesPerBucket] : Item<Key>{~0U, ~Key{0}};
  }

  const Key lowest = splitters[0].key;
  const Key highest = splitters[std::max<size_t>(count, 1) - 1].key;
  const size_t last_cell = std::min(kMostCells, (count + 1) * kCellsPerBucket) - 1;
  int shift = 0;
  while ((highest - lowest) >> shift > last_cell) ++shift;
  classifier.cells = {lowest, highest, shift};

  classifier.first_bucket[0] = 0;
  size_t cell = 0;
  size_t most_in_a_cell = 1;
  OPLANE_KEEP_ROLLED
  for (size_t bucket = 0; bucket < count; ++bucket) {
    const auto own = static_cast<size_t>(classifier.cells.of(splitters[bucket].key));
    std::memset(classifier.first_bucket.data() + cell + 1, static_cast<int>(bucket), own - cell);
    cell = own;
    most_in_a_cell = std::max(most_in_a_cell, bucket + 1 - classifier.first_bucket[cell]);
  }
  classifier.first_step = std::bit_floor(most_in_a_cell);
}

template <class Key>
void classify(const OrderRow& row, size_t chunk) noexcept {
  Buckets& state = Buckets::of(row);
  const Classifier<Key>& classifier = state.classifier<Key>();
  const Cells<Key> cells = classifier.cells;
  const Key* const keys = keys_of<Key>(row);
  uint8_t* const bucket_of = state.bucket_of_each(row.length);
  const size_t first = chunk * kChunk;
  const size_t end = first + std::min(kChunk, row.length - first);

  size_t next = first;
  if (sizeof(Key) == 4 && row.engine == Engine::kAiCore) {
    using V = Vec<Key>;
    OPLANE_KEEP_ROLLED
    for (; next + V::kLanes <= end; next += V::kLanes) {
      const V own = cells.of(V::load(keys + next));
      unrolled<V::kLanes>([&](size_t lane) {
        bucket_of[next + lane] = classifier.first_bucket[static_cast<size_t>(own[lane])];
      });
    }
  }
  OPLANE_KEEP_ROLLED
  for (; next < end; ++next) {
    bucket_of[next] = classifier.first_bucket[static_cast<size_t>(cells.of(keys[next]))];
  }

  // Without the last step a bucket has at most two shares, and most rows need no step at all.
  for (size_t step = classifier.first_step; step > 1; step /= 2) {
    const Item<Key>* const splitters = classifier.splitters.data() + step - 1;
    OPLANE_KEEP_ROLLED
    for (auto i = static_cast<uint32_t>(first); i < end; ++i) {
      bucket_of[i] += static_cast<uint8_t>(step * precedes(splitters[bucket_of[i]], keys[i], i));
    }
  }
  PerBucket& counts = state.shares()[chunk];
  counts.fill(0);
  for (size_t i = first; i < end; ++i) ++counts[bucket_of[i]];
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
    state.shares()[shares.size()][bucket] = end;
    state.sizes[bucket] = is_wanted ? end - start : 0;
  }
}

// Writing all over the row's items would miss the cache each time, so a chunk's are first grouped
// in the scratch.
template <class Key>
void fill_buckets(const OrderRow& row, size_t chunk) noexcept {
  Buckets& state = Buckets::of(row);
  const Key* const keys = keys_of<Key>(row);
  const uint8_t* const bucket_of = state.bucket_of_each(row.length);
  const size_t buckets = buckets_of(row.length);
  const PerBucket& places = state.shares()[chunk];
  const auto count_of = [&](size_t bucket) {
    return state.shares()[chunk + 1][bucket] - places[bucket];
  };

  std::array<Item<Key>*, kMostBuckets> next;
  auto* group = reinterpret_cast<Item<Key>*>(row.scratch);
  OPLANE_KEEP_ROLLED
  for (size_t bucket = 0; bucket < buckets; group += count_of(bucket++)) next[bucket] = group;

  const size_t first = chunk * kChunk;
  const size_t end = first + std::min(kChunk, row.length - first);
  for (auto i = static_cast<uint32_t>(first); i < end; ++i) *next[bucket_of[i]]++ = {i, keys[i]};

  OPLANE_KEEP_ROLLED
  for (size_t bucket = 0; bucket < buckets; ++bucket) {
    if (state.sizes[bucket] == 0) continue;
    std::copy(next[bucket] - count_of(bucket), next[bucket],
              state.items<Key>(row.length) + places[bucket]);
  }
}

// Needs no spare room. Only a row that was made to mislead the samples comes to this.
template <class Key>
[[gnu::noinline]] void heap_sort(Item<Key>* items, size_t n) {
  for (size_t unordered = n / 2; n > 1;) {
    if (unordered > 0) {
      --unordered;
    } else {
      std::swap(items[0], items[--n]);
    }
    const auto is_before = [&](size_t a, size_t b) {
      return precedes(items[a], items[b].key, items[b].position);
    };
    for (size_t parent = unordered, child; (child = 2 * parent + 1) < n; parent = child) {
      if (child + 1 < n && is_before(child, child + 1)) ++child;
      if (is_before(child, parent)) break;
      std::swap(items[parent], items[child]);
    }
  }
}

template <class Key>
void sort_bucket(const OrderRow& row, size_t bucket) noexcept {
  Buckets& state = Buckets::of(row);
  const size_t n = state.sizes[bucket];
  if (n == 0) return;
  const size_t start = state.shares()[0][bucket];
  Item<Key>* const items = state.items<Key>(row.length) + start;
  if (n <= scratch_items(row.length)) {
    sort_items(items, reinterpret_cast<Item<Key>*>(row.scratch), n, row.engine);
  } else {
    heap_sort(items, n);
  }
  emit(row, items, start, n);
}

template <class Key>
constexpr std::array<OrderPass, 5> kPasses = {{{one_task, choose_splitters<Key>},
                                               {chunks_of, classify<Key>},
                                               {one_task, place_buckets},
                                               {chunks_of, fill_buckets<Key>},
                                               {buckets_of, sort_bucket<Key>}}};

}  // namespace

template <class Key>
OrderMethod sample_sort(int64_t capacity) {
  constexpr int64_t kItemBytes = sizeof(Item<Key>);
  return {kPasses<Key>, Buckets::bytes(capacity, kItemBytes),
          static_cast<int64_t>(scratch_items(static_cast<size_t>(capacity))) * kItemBytes};
}

template OrderMethod sample_sort<uint32_t>(int64_t);
template OrderMethod sample_sort<uint64_t>(int64_t);

}  // namespace oplane::kernels
