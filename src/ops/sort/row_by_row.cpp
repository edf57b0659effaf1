#include "ops/sort/row_by_row.h"

#include <algorithm>
#include <array>
#include <cstring>

#include "kernels/sort/order.h"
#include "kernels/sort/short_rows.h"
#include "kernels/sort/take.h"

namespace oplane {
namespace {

// Short rows are read in groups of about this many elements.
constexpr int64_t kGroup = 1024;
// With fewer rows, or longer ones, threads and streams are better served by tasks within a row.
constexpr int64_t kFewestRows = 8;
constexpr int64_t kLongestRow = 1 << 18;
// The best one or two of a longer row are found sooner without ranking the rest.
constexpr size_t kLongestForFew = 40;
// Shorter rows are quicker with each pass going over all of them, except in words of 4 bytes.
constexpr int64_t kShortestRow = 16;

bool can_be_ranked(DType dtype, int64_t length, Engine engine) {
  return engine == Engine::kAiCore && width_of(dtype) == 4 &&
         length <= int64_t{kernels::kLongestRankedRow};
}

// Feeds: the keys and the values. Input: any ranks. Outputs: the chosen values and their indices.
class RowByRow final : public Routine {
 public:
  RowByRow(const View& keys, DType dtype, int64_t count, bool has_ranks, Engine engine)
      : method_(kernels::order_method(width_of(keys.dtype), keys.shape.back(), count, !has_ranks)),
        widths_{width_of(keys.dtype), width_of(dtype)},
        length_(static_cast<size_t>(keys.shape.back())),
        count_(static_cast<size_t>(count)),
        nan_wins_(has_ranks && kFloats.contains(dtype)),
        is_ranked_(!has_ranks && keys.width() == 4 && (count > 2 || length_ <= kLongestForFew) &&
                   can_be_ranked(dtype, keys.shape.back(), engine)),
        engine_(engine) {
    const int64_t rows = std::max<int64_t>(kGroup / keys.shape.back(), 1);
    const int64_t elements = rows * keys.shape.back();
    const std::array<int64_t, kParts> sizes = {
        elements * keys.width(), elements * static_cast<int64_t>(width_of(dtype)),
        (is_ranked_ ? elements + 3 : count) * int64_t{sizeof(uint32_t)}, method_.state_bytes,
        method_.scratch_bytes};
    for (size_t i = 0; i < kParts; ++i) {
      offsets_[i + 1] = offsets_[i] + round_up<int64_t>(sizes[i], kMaxWidth);
    }
    group_ = static_cast<size_t>(elements);
  }

  const char* name() const override { return "sort"; }
  bool skips_empty_outputs() const override { return true; }
  int64_t scratch_bytes() const override { return offsets_.back(); }
  // The feeds do not count among the operands that this is multiplied by.
  int64_t cost_per_element() const override {
    return 8 * static_cast<int64_t>(divide_up(length_, std::max<size_t>(count_, 1)));
  }

  size_t start(Frame& frame) const override {
    return count_ == 0 ? 0 : divide_up(frame.feed_size, group_);
  }

  void run(Frame& frame, size_t first, size_t last) const noexcept override {
    for (size_t task = first; task < last; ++task) {
      const size_t start = task * group_;
      const size_t size = std::min(group_, frame.feed_size - start);
      for (size_t done = 0; done < size;) {
        const size_t count = std::min(frame.read_limit, size - done);
        const std::byte* const* feeds = frame.read(start + done, count);
        for (const Part feed : {kKeys, kValues}) {
          std::memcpy(part(frame, feed) + done * widths_[feed], feeds[feed], count * widths_[feed]);
        }
        done += count;
      }
      if (is_ranked_) {
        rank_rows(frame, size, start / length_ * count_);
        continue;
      }
      for (size_t offset = 0, row = start / length_; offset < size; offset += length_) {
        finish_row(frame, offset, row++ * count_);
      }
    }
  }

 private:
  enum Part : uint8_t { kKeys, kValues, kPositions, kState, kSpare, kParts };

  std::byte* part(const Frame& frame, Part which) const { return frame.scratch + offsets_[which]; }

  void rank_rows(const Frame& frame, size_t size, size_t place) const {
    const auto words = [&](Part which) { return reinterpret_cast<uint32_t*>(part(frame, which)); };
    kernels::rank_short_rows(size, length_, words(kKeys), words(kPositions));
    kernels::place_by_rank(
        size, length_, count_, words(kPositions), words(kValues),
        is_wanted(frame.outputs[0]) ? frame.outputs[0].as<uint32_t>() + place : nullptr,
        is_wanted(frame.outputs[1]) ? frame.outputs[1].as<int64_t>() + place : nullptr);
  }

  // The row is at `offset` in its group, and its results go from element `place` on.
  void finish_row(const Frame& frame, size_t offset, size_t place) const {
    auto* const positions = reinterpret_cast<uint32_t*>(part(frame, kPositions));
    const kernels::OrderRow row = {
        .keys = part(frame, kKeys) + offset * widths_[kKeys],
        .length = length_,
        .ranks = frame.inputs.empty() ? nullptr : frame.inputs[0].as<uint32_t>(),
        .count = count_,
        .positions = positions,
        .sorted_keys = nullptr,
        .state = part(frame, kState),
        .scratch = part(frame, kSpare),
        .engine = engine_};
    for (const kernels::OrderPass& pass : method_.passes) {
      const size_t tasks = pass.tasks_per_row(length_);
      for (size_t task = 0; task < tasks; ++task) pass.run(row, task);
    }
    if (nan_wins_) kernels::nan_pass(widths_[kKeys]).run(row, 0);

    const size_t width = widths_[kValues];
    if (is_wanted(frame.outputs[0])) {
      kernels::take(width)(count_, part(frame, kValues) + offset * width, positions,
                           frame.outputs[0].data + place * width);
    }
    if (is_wanted(frame.outputs[1])) {
      std::copy_n(positions, count_, frame.outputs[1].as<int64_t>() + place);
    }
  }

  static bool is_wanted(const BoundView& output) { return output.view->shape[0] != 0; }

  kernels::OrderMethod method_;
  std::array<size_t, 2> widths_;
  std::array<int64_t, kParts + 1> offsets_{};
  size_t length_;
  size_t count_;
  size_t group_;
  bool nan_wins_;
  bool is_ranked_;
  Engine engine_;
};

}  // namespace

bool suits_row_by_row(const Builder& b, const View& rows) {
  if (rows.late || rows.empty() || rows.size() / rows.shape.back() < kFewestRows) return false;
  const ByteRange span = rows.span();
  const bool rows_overlap = rows.bytes() >= 2 * (span.end - span.begin);
  const int64_t length = rows.shape.back();
  // Rows that run across memory are read faster in tiles of many.
  const bool is_long_enough =
      length >= kShortestRow || can_be_ranked(rows.dtype, length, b.engine());
  return rows_overlap || (rows.strides.back() == 1 && is_long_enough && length <= kLongestRow);
}

Chosen choose_row_by_row(Builder& b, const View& rows, const Wanted& wanted) {
  const View keys = sort_keys(b, rows, wanted.descending);
  const bool has_ranks = wanted.ranks != nullptr;
  Dims shape = rows.shape;
  shape.back() = has_ranks ? wanted.ranks->size() : wanted.count.value_or(shape.back());
  const Chosen chosen = {b.temporary(rows.dtype, shape), b.temporary(DType::kInt64, shape)};
  std::vector<View> inputs;
  if (has_ranks) inputs.push_back(*wanted.ranks);
  b.routine(std::make_unique<RowByRow>(keys, rows.dtype, shape.back(), has_ranks, b.engine()),
            {.feeds = {keys, rows}, .inputs = inputs, .outputs = {chosen.values, chosen.indices}});
  return chosen;
}

}  // namespace oplane
