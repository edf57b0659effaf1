#include "kernels/image/nms.h"

#include <array>

#include "kernels/element.h"
#include "kernels/unroll.h"

namespace oplane::kernels {
namespace {

// One box, or with V a Vec, one in each lane.
template <class V>
struct Box {
  V left, top, right, bottom, area;
};

template <class V>
V overlap_ratio(const Box<V>& a, const Box<V>& b) {
  using simd::max;
  using simd::min;
  const V width = max(V(0), min(a.right, b.right) - max(a.left, b.left));
  const V height = max(V(0), min(a.bottom, b.bottom) - max(a.top, b.top));
  const V shared = width * height;
  return shared / (a.area + b.area - shared);
}

// The largest T that is not above `x`: a T exceeds both or neither.
template <class T>
T rounded_down(double x) {
  const auto nearest = static_cast<T>(x);
  if (!(nearest > x)) return nearest;
  return std::bit_cast<T>(simd::to_bits(nearest) + (std::signbit(nearest) ? 1U : -1U));
}

// Each candidate meets only the boxes kept so far, a vector of them at a time.
template <class V>
[[gnu::flatten]] size_t nms_with(const Candidates& candidates, int64_t* kept, size_t count,
                                 std::byte* scratch) noexcept {
  using T = simd::LaneOf<V>;
  constexpr size_t kLanes = simd::Vector<V> ? Vec<T>::kLanes : 1;
  const V threshold = rounded_down<T>(candidates.threshold);
  const auto group_of = [&](size_t slot) { return scratch + slot / kLanes * sizeof(Box<V>); };

  const auto is_suppressed = [&](const Box<V>& box, int64_t index) {
    OPLANE_KEEP_ROLLED
    for (size_t first = 0; first < count; first += kLanes) {
      const auto overlaps = overlap_ratio(simd::load<Box<V>>(group_of(first)), box) > threshold;
      uint32_t lanes = 0;
      if constexpr (kLanes == 1) {
        lanes = overlaps ? 1 : 0;
      } else {
        lanes = bitmask(overlaps);
      }
      for (; lanes != 0; lanes &= lanes - 1) {
        const int64_t rival = kept[first + static_cast<size_t>(std::countr_zero(lanes))];
        const int64_t* const labels = candidates.labels;
        if (labels == nullptr || labels[rival] == labels[index]) return true;
      }
    }
    return false;
  };

  for (const int64_t index : std::span(candidates.order, candidates.count)) {
    const auto [left, top, right, bottom] =
        simd::load<std::array<T, 4>>(candidates.boxes + static_cast<size_t>(index) * 4 * sizeof(T));
    const std::array box = {left, top, right, bottom, (right - left) * (bottom - top)};
    if (is_suppressed({box[0], box[1], box[2], box[3], box[4]}, index)) continue;

    // All bits set is a NaN, so a lane that is still empty overlaps nothing.
    if (count % kLanes == 0) std::memset(group_of(count), 0xFF, sizeof(Box<V>));
    unrolled<kScratchPerBox>([&](size_t i) {
      simd::store(group_of(count) + (i * kLanes + count % kLanes) * sizeof(T), box[i]);
    });
    kept[count++] = index;
  }
  return count;
}

}  // namespace

NmsFunction nms(DType dtype, Engine engine) {
  if (dtype == DType::kFloat64) return nms_with<double>;
  return engine == Engine::kAiCore ? nms_with<Vec<float>> : nms_with<float>;
}

}  // namespace oplane::kernels
