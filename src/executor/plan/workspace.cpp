#include "executor/plan/workspace.h"

#include <algorithm>

#include "core/storage.h"

namespace oplane {
namespace {

int64_t end_of(const Region& region) {
  return region.offset + round_up<int64_t>(region.bytes, Storage::kAlignment);
}

// Puts each region in turn into the tightest gap among those that it meets in time.
int64_t place(const std::vector<Region*>& queue, bool is_chronological) {
  std::vector<Region*> by_offset;
  int64_t total = 0;
  for (Region* region : queue) {
    if (is_chronological) {
      std::erase_if(by_offset, [&](Region* old) { return old->last_step < region->first_step; });
    }
    int64_t tightest = INT64_MAX;
    int64_t free_from = 0;
    for (const Region* other : by_offset) {
      if (other->last_step < region->first_step || other->first_step > region->last_step) continue;
      const int64_t gap = other->offset - free_from;
      if (gap >= region->bytes && gap < tightest) {
        tightest = gap;
        region->offset = free_from;
      }
      free_from = std::max(free_from, end_of(*other));
    }
    if (tightest == INT64_MAX) region->offset = free_from;
    by_offset.insert(std::ranges::upper_bound(by_offset, region->offset, {}, &Region::offset),
                     region);
    total = std::max(total, end_of(*region));
  }
  return total;
}

}  // namespace

int64_t lay_out_workspace(std::vector<Region>& regions) {
  std::vector<Region*> chronological;
  chronological.reserve(regions.size());
  for (Region& region : regions) chronological.push_back(&region);

  // Largest first usually packs better, but takes quadratic time.
  constexpr size_t kMostToSort = 1024;
  const int64_t in_order = place(chronological, true);
  if (regions.size() < 3 || regions.size() > kMostToSort) return in_order;
  std::vector<Region*> largest_first;
  for (Region* region : chronological) {
    const auto after = std::ranges::find_if(
        largest_first, [&](const Region* other) { return other->bytes < region->bytes; });
    largest_first.insert(after, region);
  }
  const int64_t by_size = place(largest_first, false);
  return by_size <= in_order ? by_size : place(chronological, true);
}

}  // namespace oplane
