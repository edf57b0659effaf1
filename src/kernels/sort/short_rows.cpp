// Counts the keys that go before each. That is quadratic, but has no branch on the data.
#include "kernels/sort/short_rows.h"

#include <array>

#include "kernels/element.h"
#include "kernels/unroll.h"

namespace oplane::kernels {
namespace {

using V = Vec<int32_t>;

// Offsetting by the sign bit allows the cheaper, signed comparison.
V signed_keys(V keys) { return keys ^ INT32_MIN; }
V minus_one_if(Mask<4> mask) { return V::from_raw(mask.raw); }

template <class T>
void place(size_t n, size_t length, size_t count, const uint32_t* ranks, T* out, auto value_at) {
  OPLANE_KEEP_ROLLED
  for (size_t start = 0; start < n; start += length, out += count) {
    OPLANE_KEEP_ROLLED
    for (size_t i = 0; i < length; ++i) {
      if (ranks[start + i] < count) out[ranks[start + i]] = value_at(start, i);
    }
  }
}

}  // namespace

[[gnu::flatten]] void rank_short_rows(size_t n, size_t length, const uint32_t* keys,
                                      uint32_t* ranks) noexcept {
  constexpr std::array<int32_t, V::kLanes> kLaneNumbers = {0, 1, 2, 3};
  const V lanes = V::from_raw(simd::hoisted(V::from_raw(kLaneNumbers).raw()));
  std::array<V, kLongestRankedRow> each{};
  OPLANE_KEEP_ROLLED
  for (const uint32_t* const end = keys + n; keys != end; keys += length, ranks += length) {
    OPLANE_KEEP_ROLLED
    for (size_t j = 0; j < length; ++j)
      each[j] = signed_keys(V::splat(static_cast<int32_t>(keys[j])));
    OPLANE_KEEP_ROLLED
    for (size_t first = 0; first < length; first += V::kLanes) {
      const V own = signed_keys(V::load(keys + first));
      // Earlier keys go before unless they are greater, and later ones only if they are less.
      V rank = V::splat(static_cast<int32_t>(first));
      size_t j = 0;
      OPLANE_KEEP_ROLLED
      for (; j < first; j += V::kLanes) {
        unrolled<V::kLanes>([&](size_t k) { rank += minus_one_if(own < each[j + k]); });
      }
      unrolled<V::kLanes - 1>([&](size_t k) {
        rank -= minus_one_if(own == each[j + k] && lanes > static_cast<int32_t>(k));
      });
      OPLANE_KEEP_ROLLED
      for (; j + V::kLanes <= length; j += V::kLanes) {
        unrolled<V::kLanes>([&](size_t k) { rank -= minus_one_if(each[j + k] < own); });
      }
      OPLANE_KEEP_ROLLED
      for (; j < length; ++j) rank -= minus_one_if(each[j] < own);
      rank.store(ranks + first);
    }
  }
}

void place_by_rank(size_t n, size_t length, size_t count, const uint32_t* ranks,
                   const uint32_t* values, uint32_t* chosen, int64_t* positions) noexcept {
  if (chosen != nullptr) {
    place(n, length, count, ranks, chosen,
          [&](size_t start, size_t i) { return values[start + i]; });
  }
  if (positions != nullptr) {
    place(n, length, count, ranks, positions,
          [](size_t /*start*/, size_t i) { return static_cast<int64_t>(i); });
  }
}

}  // namespace oplane::kernels
