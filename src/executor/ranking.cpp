#include "executor/ranking.h"

#include <algorithm>

namespace oplane {

void sort_by_key(std::span<Ranked> entries) {
  const auto precedes = [](const Ranked& a, const Ranked& b) {
    return a.key != b.key ? a.key < b.key : a.index < b.index;
  };
  if (std::ranges::is_sorted(entries, precedes)) return;
  // A heap sort is a fraction of the code of std::sort.
  std::ranges::make_heap(entries, precedes);
  std::ranges::sort_heap(entries, precedes);
}

}  // namespace oplane
