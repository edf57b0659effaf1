#include "executor/plan/workspace.h"

#include <algorithm>
#include <utility>

#include "core/storage.h"
#include "executor/ranking.h"

namespace oplane {
namespace {

int64_t end_of(const Region& region) {
  return region.offset + round_up<int64_t>(region.bytes, Storage::kAlignment);
}

std::vector<Ranked> rank(const std::vector<Region>& regions, int64_t (*key_of)(const Region&)) {
  std::vector<Ranked> ranking(regions.size());
  for (size_t i = 0; i < regions.size(); ++i) ranking[i] = {key_of(regions[i]), i};
  sort_by_key(ranking);
  return ranking;
}

// The regions that are alive at one step, in a ring by offset. The ring is closed by the floor,
// which stands for a region that ends at offset 0.
class LiveRegions {
 public:
  explicit LiveRegions(std::vector<Region>& regions)
      : regions_(regions), floor_(regions.size()), links_(floor_ + 1, {floor_, floor_, false}) {}

  // Sets the region's offset.
  void add(size_t region) {
    const size_t below = find_room(regions_[region].bytes);
    regions_[region].offset = top_of(below);
    link(region, links_[below].above);
    link(below, region);
    note_gap_above(region);
  }

  void remove(size_t region) {
    const size_t below = links_[region].below;
    link(below, std::exchange(links_[region].above, floor_));
    note_gap_above(below);
  }

 private:
  struct Links {
    size_t below;
    size_t above;
    bool is_noted;
  };

  int64_t top_of(size_t region) const { return region == floor_ ? 0 : end_of(regions_[region]); }

  void link(size_t below, size_t above) {
    links_[below].above = above;
    links_[above].below = below;
  }

  void note_gap_above(size_t region) {
    if (!std::exchange(links_[region].is_noted, true)) under_gaps_.push_back(region);
  }

  // The region under the tightest gap that fits, or else the highest region.
  size_t find_room(int64_t bytes) {
    // Looking at the latest few keeps planning linear.
    constexpr size_t kRecent = 64;
    size_t best = links_[floor_].below;
    int64_t tightest = INT64_MAX;
    for (size_t i = under_gaps_.size(); i > 0 && under_gaps_.size() - i < kRecent;) {
      const size_t below = under_gaps_[--i];
      const size_t above = links_[below].above;
      const int64_t gap = above == floor_ ? 0 : regions_[above].offset - top_of(below);
      if (gap == 0) {
        links_[below].is_noted = false;
        under_gaps_.erase(under_gaps_.begin() + static_cast<ptrdiff_t>(i));
      } else if (gap >= bytes && gap < tightest) {
        tightest = gap;
        best = below;
      }
    }
    return best;
  }

  std::vector<Region>& regions_;
  size_t floor_;
  std::vector<Links> links_;
  // Every region that has a gap above it, and some that no longer do.
  std::vector<size_t> under_gaps_;
};

int64_t place_in_order(std::vector<Region>& regions) {
  const std::vector<Ranked> by_end =
      rank(regions, [](const Region& region) { return static_cast<int64_t>(region.last_step); });
  LiveRegions live(regions);
  size_t ended = 0;
  int64_t total = 0;
  for (size_t i = 0; i < regions.size(); ++i) {
    while (regions[by_end[ended].index].last_step < regions[i].first_step) {
      live.remove(by_end[ended++].index);
    }
    live.add(i);
    total = std::max(total, end_of(regions[i]));
  }
  return total;
}

// Puts each region into the tightest gap among the larger ones that it meets in time.
int64_t place_largest_first(std::vector<Region>& regions) {
  std::vector<size_t> by_offset;
  int64_t total = 0;
  for (const Ranked& next : rank(regions, [](const Region& region) { return -region.bytes; })) {
    Region& region = regions[next.index];
    int64_t tightest = INT64_MAX;
    int64_t free_from = 0;
    for (const size_t index : by_offset) {
      const Region& other = regions[index];
      if (other.last_step < region.first_step || other.first_step > region.last_step) continue;
      const int64_t gap = other.offset - free_from;
      if (gap >= region.bytes && gap < tightest) {
        tightest = gap;
        region.offset = free_from;
      }
      free_from = std::max(free_from, end_of(other));
    }
    if (tightest == INT64_MAX) region.offset = free_from;
    const auto offset_of = [&](size_t index) { return regions[index].offset; };
    by_offset.insert(std::ranges::upper_bound(by_offset, region.offset, {}, offset_of), next.index);
    total = std::max(total, end_of(region));
  }
  return total;
}

}  // namespace

int64_t lay_out_workspace(std::vector<Region>& regions) {
  // Largest first usually packs better, but takes quadratic time.
  constexpr size_t kMostToSort = 1024;
  const int64_t in_order = place_in_order(regions);
  if (regions.size() < 3 || regions.size() > kMostToSort) return in_order;
  const int64_t by_size = place_largest_first(regions);
  return by_size <= in_order ? by_size : place_in_order(regions);
}

}  // namespace oplane
