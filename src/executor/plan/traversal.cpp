#include "executor/plan/traversal.h"

#include <cstdlib>

namespace oplane {

Traversal::Traversal(const View& target) : order_(target.outermost_first()) {}

void Traversal::suit(const View& source) {
  constexpr int64_t kCacheLine = 64;
  constexpr int64_t kWidestStrip = 64;
  constexpr int64_t kNarrowestStrip = 8;
  if (is_tiled() || source.late || source.rank() < 2 || source.rank() == kMaxRank) return;
  const View view = apply(source);
  const int64_t columns = view.shape.back();
  if (columns <= kWidestStrip || std::abs(view.strides.back()) * view.width() < kCacheLine) return;

  for (size_t dim = 0; dim + 1 < view.rank(); ++dim) {
    if (std::abs(view.strides[dim]) != 1 || view.shape[dim] < kNarrowestStrip) continue;
    along_ = dim;
    for (int64_t strip = kNarrowestStrip; strip <= kWidestStrip; ++strip) {
      if (columns % strip == 0) strip_ = strip;
    }
  }
}

View Traversal::apply(const View& view) const {
  if (order_.empty()) return view;
  const View ordered = view.permute(order_);
  if (!is_tiled()) return ordered;
  const size_t last = view.rank() - 1;
  return ordered.unfold(last, strip_, strip_).move_dim(along_, last);
}

}  // namespace oplane
