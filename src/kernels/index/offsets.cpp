#include "kernels/index/offsets.h"

#include "kernels/unroll.h"
#include "simd/functions.h"
#include "simd/shuffle.h"

namespace oplane::kernels {
namespace {

using Words = simd::Vec<uint32_t>;

// All ones in the lanes whose top bit is set.
Words signs_of(Words x) { return simd::reinterpret<uint32_t>(simd::reinterpret<int32_t>(x) >> 31); }

// Does the first `n` offsets, a multiple of the lanes, and returns whether all were in range.
// An index of 8 bytes is taken only if it is its low half extended.
template <size_t kWidth>
bool add_vectors(size_t n, const std::byte* indices, const IndexedAxis& axis,
                 const uint32_t* initial, uint32_t* offsets) {
  const Words signed_lanes = kSigned.contains(axis.dtype) ? UINT32_MAX : 0;
  const Words size = axis.size;
  const Words stride = axis.stride;
  const Words kept = initial != nullptr ? 0 : UINT32_MAX;
  const Words added = initial != nullptr ? *initial : 0;
  Words highest = 0;
  Words misfits = 0;
  OPLANE_KEEP_ROLLED
  for (size_t i = 0; i < n; i += Words::kLanes, indices += kWidth * Words::kLanes) {
    Words index = Words::load(indices);
    Words signs = signs_of(index) & signed_lanes;
    if constexpr (kWidth == 8) {
      const Words more = Words::load(indices + simd::kVectorBytes);
      const Words high = odd_lanes(index, more);
      index = even_lanes(index, more);
      signs = signs_of(index) & signed_lanes;
      misfits |= high ^ signs;
    }
    index += signs & size;
    highest = max(highest, index);
    (index * stride + added + (Words::load(offsets + i) & kept)).store(offsets + i);
  }
  return all(highest < size && misfits == 0);
}

}  // namespace

size_t add_offsets(size_t n, const std::byte* indices, const IndexedAxis& axis,
                   const uint32_t* initial, uint32_t* offsets, Engine engine) {
  const bool is_wide = width_of(axis.dtype) == 8;
  const bool is_signed = kSigned.contains(axis.dtype);
  size_t i = 0;
  // Up to this size, what the vectors refuse is truly out of range, and the loop below finds it.
  if (engine == Engine::kAiCore && axis.size <= uint32_t{1} << 31) {
    const size_t whole = n / Words::kLanes * Words::kLanes;
    if ((is_wide ? add_vectors<8> : add_vectors<4>)(whole, indices, axis, initial, offsets)) {
      i = whole;
    }
  }
  OPLANE_KEEP_ROLLED
  for (; i < n; ++i) {
    int64_t index = simd::load<uint32_t>(indices + i * sizeof(uint32_t));
    if (is_signed) index = static_cast<int32_t>(index);
    if (is_wide) index = simd::load<int64_t>(indices + i * sizeof(int64_t));
    if (is_signed && index < 0) index += axis.size;
    if (static_cast<uint64_t>(index) >= axis.size) break;
    offsets[i] =
        (initial != nullptr ? *initial : offsets[i]) + static_cast<uint32_t>(index) * axis.stride;
  }
  return i;
}

}  // namespace oplane::kernels
