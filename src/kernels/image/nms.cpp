// The labels are taken one after another. A candidate meets all the boxes kept for its label, until
// those are so many that a tree repays building; from then on it meets only those that resemble it.
#include "kernels/image/nms.h"

#include <algorithm>
#include <array>
#include <cmath>

#include "kernels/element.h"
#include "kernels/image/box_tree.h"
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

// Kept boxes lie in slots, which come in groups: the lefts of a group, then its tops, and so on.
constexpr size_t kGroup = Vec<float>::kLanes;
constexpr size_t kFields = sizeof(Box<float>) / sizeof(float);

template <class T>
size_t offset_of(size_t slot, size_t field) {
  return ((slot / kGroup * kFields + field) * kGroup + slot % kGroup) * sizeof(T);
}

template <class V>
Box<V> load_slots(const std::byte* slots, size_t first) {
  const auto at = [&](size_t field) {
    return simd::load<V>(slots + offset_of<simd::LaneOf<V>>(first, field));
  };
  return {at(0), at(1), at(2), at(3), at(4)};
}

template <class T>
Box<T> with_area(const Corners& corners) {
  const auto at = [&](size_t i) { return static_cast<T>(corners[i]); };
  return {at(0), at(1), at(2), at(3), (at(2) - at(0)) * (at(3) - at(1))};
}

template <class T>
void store_slot(std::byte* slots, size_t slot, const Corners& corners) {
  // All bits set is a NaN, so a slot that is still empty overlaps nothing.
  if (slot % kGroup == 0) std::memset(slots + offset_of<T>(slot, 0), 0xFF, kGroup * sizeof(Box<T>));
  const auto fields = std::bit_cast<std::array<T, kFields>>(with_area<T>(corners));
  unrolled<kFields>([&](size_t i) { simd::store(slots + offset_of<T>(slot, i), fields[i]); });
}

// Whether a box in the first `count` slots suppresses the candidate.
using Contest = bool (*)(const std::byte* slots, size_t count, const Corners& candidate,
                         double threshold);

template <class V>
[[gnu::flatten]] bool contest(const std::byte* slots, size_t count, const Corners& candidate,
                              double threshold) {
  using T = simd::LaneOf<V>;
  const Box<T> own = with_area<T>(candidate);
  const Box<V> box = {own.left, own.top, own.right, own.bottom, own.area};
  const V limit = rounded_down<T>(threshold);
  OPLANE_KEEP_ROLLED
  for (const std::byte* const end = slots + offset_of<T>(round_up(count, kGroup), 0); slots != end;
       slots += kGroup * sizeof(Box<T>)) {
    OPLANE_KEEP_ROLLED
    for (size_t first = 0; first < kGroup; first += simd::kLanesOf<V>) {
      if (simd::any(overlap_ratio(load_slots<V>(slots, first), box) > limit)) return true;
    }
  }
  return false;
}

// For a candidate whose area would overflow or underflow. Each axis is measured in a power of two
// near the candidate's side, which leaves the ratios as they are.
template <class T>
bool rescaled_contest(const std::byte* slots, size_t count, const Corners& candidate,
                      double threshold) {
  const auto rescaled = [&](Corners box) {
    OPLANE_KEEP_ROLLED
    for (size_t i = 0; i < box.size(); ++i) {
      const double side = candidate[i | 2] - candidate[i & 1];
      box[i] /=
          std::bit_cast<double>(simd::to_bits(std::clamp(side, 0x1p-1000, 0x1p1000)) >> 52 << 52);
    }
    return with_area<double>(box);
  };
  OPLANE_KEEP_ROLLED
  for (size_t slot = 0; slot < count; ++slot) {
    const Box<T> kept = load_slots<T>(slots, slot);
    const Corners rival = {kept.left, kept.top, kept.right, kept.bottom};
    if (overlap_ratio(rescaled(rival), rescaled(candidate)) > threshold) return true;
  }
  return false;
}

// Where the corners of a box must lie for its ratio with this one to exceed a threshold in [0, 1).
// The ratio along each axis alone is at least as large. The margin covers rounding.
BoxRange rivals_of(const Corners& box, double threshold) {
  constexpr double kMargin = 1.001;
  BoxRange range;
  OPLANE_KEEP_ROLLED
  for (size_t i = 0; i < box.size(); ++i) {
    const double side = box[i | 2] - box[i & 1];
    const double inwards = side * (kMargin - threshold);
    const double outwards = inwards / std::abs(threshold);
    range.lowest[i] = box[i] - (i < 2 ? outwards : inwards);
    range.highest[i] = box[i] + (i < 2 ? inwards : outwards);
  }
  return range;
}

// What the scratch starts with: how far the current label has come.
struct alignas(16) Progress {
  size_t first_turn;
  size_t end_turn;
  size_t kept;
  bool has_tree;
  BoxTree tree;
};

// Where the rest of the scratch's arrays start.
struct Layout {
  Layout(int64_t count, int64_t width) {
    const auto leaves = static_cast<int64_t>(BoxTree::leaves_for(static_cast<size_t>(count)));
    constexpr int64_t kSlotsPerLeaf = BoxTree::kLeafSize;
    nodes = turns + count * int64_t{sizeof(Item<uint64_t>)};
    slots = nodes + 2 * leaves * int64_t{sizeof(BoxRange)};
    leaf_of = slots + leaves * kSlotsPerLeaf * int64_t{kFields} * width;
    is_kept = leaf_of + count * int64_t{sizeof(uint32_t)};
    leaf_sizes = is_kept + count;
    end = leaf_sizes + leaves;
  }

  int64_t turns = sizeof(Progress);
  int64_t nodes, slots, leaf_of, is_kept, leaf_sizes, end;
};

class Suppressor {
 public:
  [[gnu::noinline]] explicit Suppressor(const Suppression& job)
      : job_(job),
        boxes_{job.boxes, width_of(job.dtype)},
        layout_(static_cast<int64_t>(job.count), static_cast<int64_t>(boxes_.width)),
        progress_(*at<Progress>(0)),
        turns_(at<Item<uint64_t>>(layout_.turns)),
        is_kept_(at<bool>(layout_.is_kept)) {}

  // Puts the boxes in order of label, and then of score.
  void begin() {
    OPLANE_KEEP_ROLLED
    for (size_t turn = 0; turn < job_.count; ++turn) {
      const uint32_t box = job_.order[turn];
      turns_[turn] = {box, job_.labels != nullptr ? static_cast<uint64_t>(job_.labels[box]) : 0};
    }
    sort_items(turns_, at<Item<uint64_t>>(layout_.slots), job_.count, job_.engine);
    std::memset(is_kept_, 0, job_.count);
    progress_.end_turn = 0;
  }

  void take(size_t turn) {
    if (turn == progress_.end_turn) begin_label(turn);
    if (!progress_.has_tree && tree_would_pay(turn)) build_tree();
    const uint32_t index = turns_[turn].position;
    const Corners box = boxes_[index];
    if (competes(box)) {
      if (is_suppressed(index, box)) return;
      remember(index, box);
    }
    is_kept_[index] = true;
  }

  bool is_kept(size_t box) const { return is_kept_[box]; }

 private:
  template <class T>
  T* at(int64_t offset) const {
    return reinterpret_cast<T*>(job_.scratch + offset);
  }
  bool is_single() const { return boxes_.width == sizeof(float); }
  uint32_t& leaf_of(size_t box) const { return at<uint32_t>(layout_.leaf_of)[box]; }
  uint8_t& size_of(size_t leaf) const { return at<uint8_t>(layout_.leaf_sizes)[leaf]; }
  // With no tree, leaf 0 has all the slots.
  std::byte* slots_of(size_t leaf) const {
    return at<std::byte>(layout_.slots) + leaf * BoxTree::kLeafSize * kFields * boxes_.width;
  }

  void begin_label(size_t turn) {
    size_t end = turn;
    while (end < job_.count && turns_[end].key == turns_[turn].key) ++end;
    progress_ = {turn, end, 0, false, {}};
  }

  // Whether any ratio with this box can exceed the threshold. One that is flat or endless has 0.
  bool competes(const Corners& box) const {
    const auto spans = [](double from, double to) {
      return -HUGE_VAL < from && from < to && to < HUGE_VAL;
    };
    return job_.threshold < 0 ||
           (job_.threshold < 1 && spans(box[0], box[2]) && spans(box[1], box[3]));
  }

  bool tree_would_pay(size_t turn) const {
    // What the tree costs for each box of the label, in meetings of two boxes.
    constexpr uint64_t kCost = 1024;
    // Below 0, boxes suppress each other however far apart they are.
    return job_.threshold >= 0 && uint64_t{progress_.kept} * (progress_.end_turn - turn) >
                                      kCost * (progress_.end_turn - progress_.first_turn);
  }

  [[gnu::noinline]] void build_tree() {
    // These borrow the slots, which are filled again below.
    auto* const items = at<Item<uint32_t>>(layout_.slots);
    const std::span label(turns_ + progress_.first_turn, turns_ + progress_.end_turn);
    size_t n = 0;
    for (const auto& [index, key] : label) {
      if (competes(boxes_[index])) items[n++] = {index, 0};
    }
    progress_.tree.build(boxes_, items, n, at<BoxRange>(layout_.nodes), job_.engine);
    progress_.has_tree = true;
    OPLANE_KEEP_ROLLED
    for (const auto& [index, leaf] : std::span(items, n)) leaf_of(index) = leaf;
    std::memset(&size_of(0), 0, BoxTree::leaves_for(n));
    for (const auto& [index, key] : label) {
      if (is_kept_[index] && competes(boxes_[index])) remember(index, boxes_[index]);
    }
  }

  [[gnu::noinline]] void remember(size_t index, const Corners& box) {
    const size_t leaf = progress_.has_tree ? leaf_of(index) : 0;
    const size_t slot = progress_.has_tree ? size_of(leaf)++ : progress_.kept++;
    (is_single() ? store_slot<float> : store_slot<double>)(slots_of(leaf), slot, box);
    if (progress_.has_tree) progress_.tree.add(leaf, box);
  }

  Contest contest_for(const Corners& box) const {
    const double width = box[2] - box[0];
    const double height = box[3] - box[1];
    const double huge = is_single() ? 0x1p40 : 0x1p400;
    const double shorter = std::min(width, height);
    if (shorter > 0 && (shorter * huge < 1 || std::max(width, height) > huge)) {
      return is_single() ? rescaled_contest<float> : rescaled_contest<double>;
    }
    if (!is_single()) return contest<double>;
    return job_.engine == Engine::kAiCore ? contest<Vec<float>> : contest<float>;
  }

  bool is_suppressed(size_t index, const Corners& box) const {
    const Contest loses = contest_for(box);
    if (!progress_.has_tree) return loses(slots_of(0), progress_.kept, box, job_.threshold);
    return progress_.tree.any_leaf(
        leaf_of(index), rivals_of(box, job_.threshold),
        [&](size_t leaf) { return loses(slots_of(leaf), size_of(leaf), box, job_.threshold); });
  }

  const Suppression& job_;
  Boxes boxes_;
  Layout layout_;
  Progress& progress_;
  // Each box's index, with its label as the key.
  Item<uint64_t>* turns_;
  bool* is_kept_;
};

}  // namespace

int64_t suppression_scratch_bytes(int64_t count, DType dtype) {
  return Layout(count, static_cast<int64_t>(width_of(dtype))).end;
}

void suppress(const Suppression& job, size_t first, size_t last) noexcept {
  Suppressor suppressor(job);
  if (first == 0) suppressor.begin();
  for (size_t turn = first; turn < last; ++turn) suppressor.take(turn);
}

size_t list_kept(const Suppression& job, int64_t* kept) noexcept {
  const Suppressor suppressor(job);
  size_t count = 0;
  OPLANE_KEEP_ROLLED
  for (const uint32_t box : std::span(job.order, job.count)) {
    if (suppressor.is_kept(box)) kept[count++] = box;
  }
  return count;
}

}  // namespace oplane::kernels
