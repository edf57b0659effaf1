#pragma once

#include <span>

#include "core/view.h"

namespace oplane {

// The order in which an elementwise step visits its elements.
class Traversal {
 public:
  // Row-major, as routines need.
  Traversal() = default;
  // Follows the memory of `target`, with any late dimension outermost.
  explicit Traversal(const View& target);

  // If `source` is transposed against the target, goes in strips so narrow that a block is a tile.
  void suit(const View& source);
  bool is_tiled() const { return strip_ != 0; }

  // The view whose row-major order is this order.
  View apply(const View& view) const;

 private:
  Dims order_;
  int64_t strip_ = 0;
  // The dimension that runs along the strips.
  size_t along_ = 0;
};

}  // namespace oplane
