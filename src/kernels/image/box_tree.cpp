#include "kernels/image/box_tree.h"

#include <algorithm>
#include <cmath>

#include "kernels/unroll.h"

namespace oplane::kernels {
namespace {

// Shares out the leaves, by cutting the boxes into equal parts along one coordinate at a time.
struct Cutter {
  const Boxes& boxes;
  Item<uint32_t>* spare;
  Engine engine;

  void cut(std::span<Item<uint32_t>> items, size_t first_leaf, size_t leaves) const {
    if (leaves == 1) {
      OPLANE_KEEP_ROLLED
      for (Item<uint32_t>& item : items) item.key = static_cast<uint32_t>(first_leaf);
      return;
    }
    sort_by_widest(items);
    // Four parts halve the number of sorts.
    const size_t parts = std::min<size_t>(leaves, 4);
    OPLANE_KEEP_ROLLED
    for (size_t left = parts; left != 0; --left, first_leaf += leaves / parts) {
      const size_t count = items.size() / left;
      cut(items.first(count), first_leaf, leaves / parts);
      items = items.subspan(count);
    }
  }

  // By the coordinate that varies most, as measured in the boxes' own sides. A few boxes tell, and
  // a poor choice costs only time.
  void sort_by_widest(std::span<Item<uint32_t>> items) const {
    constexpr size_t kSamples = 16;
    std::array<double, 4> spreads{};
    const size_t gap = items.size() / kSamples;
    Corners previous = boxes[items.back().position];
    OPLANE_KEEP_ROLLED
    for (size_t i = 0; i < kSamples; ++i) {
      // Half way round each time, since neighbours are alike in the coordinate sorted last.
      const Corners box = boxes[items[(i * (kSamples / 2 - 1)) % kSamples * gap].position];
      OPLANE_KEEP_ROLLED
      for (size_t c = 0; c < box.size(); ++c) {
        const double sides = box[c | 2] - box[c & 1] + previous[c | 2] - previous[c & 1];
        spreads[c] += std::sqrt(std::abs((box[c] - previous[c]) / sides));
      }
      previous = box;
    }
    const auto widest = static_cast<size_t>(std::ranges::max_element(spreads) - spreads.begin());
    OPLANE_KEEP_ROLLED
    for (Item<uint32_t>& item : items) {
      // From a nearby origin, float32 tells float64 coordinates apart too.
      const auto offset = static_cast<float>(boxes[item.position][widest] - previous[widest]);
      const auto bits = std::bit_cast<uint32_t>(offset);
      item.key = std::signbit(offset) ? ~bits : bits | 1U << 31;
    }
    sort_items(items.data(), spare, items.size(), engine);
  }
};

}  // namespace

[[gnu::noinline]] Corners Boxes::operator[](size_t index) const {
  if (width == sizeof(double)) return simd::load<Corners>(data + index * sizeof(Corners));
  const auto box = simd::load<std::array<float, 4>>(data + index * 4 * sizeof(float));
  return {box[0], box[1], box[2], box[3]};
}

BoxRange BoxRange::none() {
  BoxRange range;
  range.lowest.fill(HUGE_VAL);
  range.highest.fill(-HUGE_VAL);
  return range;
}

void BoxRange::include(const Corners& box) {
  for (size_t i = 0; i < box.size(); ++i) {
    lowest[i] = std::min(lowest[i], box[i]);
    highest[i] = std::max(highest[i], box[i]);
  }
}

void BoxTree::build(const Boxes& boxes, Item<uint32_t>* items, size_t n, BoxRange* nodes,
                    Engine engine) {
  nodes_ = nodes;
  leaves_ = leaves_for(n);
  OPLANE_KEEP_ROLLED
  for (size_t node = 1; node < 2 * leaves_; ++node) nodes[node] = BoxRange::none();
  Cutter{boxes, items + n, engine}.cut({items, n}, 0, leaves_);
}

void BoxTree::add(size_t leaf, const Corners& box) {
  // A node that holds the box already lies within ancestors that do.
  for (size_t node = leaves_ + leaf; node != 0 && !nodes_[node].meets({box, box}); node /= 2) {
    nodes_[node].include(box);
  }
}

}  // namespace oplane::kernels
