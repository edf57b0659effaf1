// Finds the few boxes that resemble a given one, among many. A box is a point with four
// coordinates, and this is a k-d tree of such points.
#pragma once

#include <array>
#include <bit>
#include <utility>

#include "core/dims.h"
#include "kernels/sort/radix.h"

namespace oplane::kernels {

// x1, y1, x2, y2.
using Corners = std::array<double, 4>;

// Row-major boxes of float32 or float64.
struct Boxes {
  const std::byte* data;
  size_t width;

  Corners operator[](size_t index) const;
};

// The boxes whose corners lie between two others', inclusively.
struct BoxRange {
  Corners lowest;
  Corners highest;

  static BoxRange none();
  void include(const Corners& box);
  bool meets(const BoxRange& other) const;
};

// Its shape is fixed by all the boxes that may be added, so no order of adding them unbalances it.
// It knows only where its leaves' boxes lie: the caller stores them, by leaf.
class BoxTree {
 public:
  static constexpr size_t kLeafSize = 32;

  // A power of two.
  static size_t leaves_for(size_t boxes) { return std::bit_ceil(divide_up(boxes, kLeafSize)); }

  // Gives each box that `items` names by position a leaf, as its key, and reorders them. There are
  // `n` with room for twice that, and two `nodes` for each leaf. The tree starts empty.
  void build(const Boxes& boxes, Item<uint32_t>* items, size_t n, BoxRange* nodes, Engine engine);

  void add(size_t leaf, const Corners& box);

  // Whether `test(leaf)` holds for a leaf that may have a box in `range`, looking near `home`
  // first.
  bool any_leaf(size_t home, const BoxRange& range, const auto& test) const {
    // Each step down replaces a node with its two children.
    std::array<size_t, 8 * sizeof(size_t)> pending;
    size_t node = leaves_ + home;
    pending[0] = node;
    for (size_t count = 1; count != 0 || node > 1;) {
      if (count == 0) pending[count++] = std::exchange(node, node / 2) ^ 1;
      const size_t next = pending[--count];
      if (!nodes_[next].meets(range)) continue;
      if (next < leaves_) {
        pending[count++] = 2 * next;
        pending[count++] = 2 * next + 1;
      } else if (test(next - leaves_)) {
        return true;
      }
    }
    return false;
  }

 private:
  // Node 1 is the root, and node i has the children 2i and 2i + 1.
  BoxRange* nodes_;
  size_t leaves_;
};

inline bool BoxRange::meets(const BoxRange& other) const {
  bool is_apart = false;
  for (size_t i = 0; i < lowest.size(); ++i) {
    is_apart |= highest[i] < other.lowest[i];
    is_apart |= lowest[i] > other.highest[i];
  }
  return !is_apart;
}

}  // namespace oplane::kernels
