// Operators that work on the positions where a mask is true.
#include "ops/index/selection.h"

#include <algorithm>
#include <atomic>

#include "executor/walk.h"
#include "kernels/index/compact.h"
#include "kernels/index/indexed.h"
#include "kernels/index/positions.h"
#include "ops/index/lowerings.h"

namespace oplane::ops {
namespace {

constexpr size_t kTaskSize = 1 << 17;
// How many positions are gathered in scratch at a time.
constexpr size_t kPositions = 2048;

// Its feeds are values and a mask. The values that the mask selects are numbered in order.
//
// A task must know how many were selected before it. Each publishes that count for the next, and
// one that finds none counts for itself, so tasks never wait and one thread reads the mask once.
class Selection : public Routine {
 public:
  Selection(const View& values, Engine engine, size_t block)
      : engine_(engine),
        compact_(kernels::compact(width_of(values.dtype), engine)),
        block_(block),
        most_tasks_(tasks_for(static_cast<size_t>(values.size()))) {}

  int64_t shared_bytes() const final {
    return static_cast<int64_t>(most_tasks_ - 1) * int64_t{sizeof(Count)};
  }

  size_t start(Frame& frame) const override {
    const size_t tasks = tasks_for(frame.feed_size);
    for (size_t task = 1; task < tasks; ++task) std::construct_at(&before(frame, task), kUnknown);
    return tasks;
  }

  void run(Frame& frame, size_t first, size_t last) const noexcept final {
    size_t task = first;
    while (task > 0 && before(frame, task) == kUnknown) --task;
    size_t selected = task > 0 ? before(frame, task).load() : 0;
    for (; task < last; ++task) {
      const size_t start = task * kTaskSize;
      const size_t end = start + std::min(kTaskSize, frame.feed_size - start);
      selected = scan(frame, start, end, selected, /*only_counts=*/task < first);
      if (end < frame.feed_size) {
        before(frame, task + 1) = selected;
      } else if (frame.outputs[0].view->late) {
        frame.set_length(selected);
      }
    }
  }

 protected:
  // Does the work for `count` elements, after `selected` earlier ones. Returns how many it selects.
  virtual size_t emit(Frame& frame, size_t count, const std::byte* const* feeds,
                      size_t selected) const = 0;

  size_t scan(Frame& frame, size_t start, size_t end, size_t selected, bool only_counts) const {
    while (start < end) {
      const size_t count = std::min(std::min(block_, frame.read_limit), end - start);
      const std::byte* const* feeds = frame.read(start, count);
      selected += only_counts ? kernels::count_true(count, feeds[1], engine_)
                              : emit(frame, count, feeds, selected);
      start += count;
    }
    return selected;
  }

  Engine engine_;
  CompactFunction compact_;

 private:
  using Count = std::atomic<size_t>;
  static constexpr size_t kUnknown = SIZE_MAX;

  static size_t tasks_for(size_t size) { return std::max<size_t>(divide_up(size, kTaskSize), 1); }
  static Count& before(const Frame& frame, size_t task) {
    return reinterpret_cast<Count*>(frame.shared)[task - 1];
  }

  size_t block_;
  size_t most_tasks_;
};

class Compact final : public Selection {
 public:
  Compact(const View& values, Engine engine)
      : Selection(values, engine, kTaskSize), width_(width_of(values.dtype)) {}

  const char* name() const override { return "compact"; }

 private:
  size_t emit(Frame& frame, size_t count, const std::byte* const* feeds,
              size_t selected) const override {
    return compact_(count, feeds[0], feeds[1], frame.outputs[0].data + selected * width_);
  }

  size_t width_;
};

// Its values are their own positions.
class Nonzero final : public Selection {
 public:
  Nonzero(const View& positions, Engine engine)
      : Selection(positions, engine, kPositions), shape_(positions.shape) {}

  const char* name() const override { return "nonzero"; }
  int64_t scratch_bytes() const override { return kPositions * sizeof(uint32_t); }

 private:
  size_t emit(Frame& frame, size_t count, const std::byte* const* feeds,
              size_t selected) const override {
    const size_t found = compact_(count, feeds[0], feeds[1], frame.scratch);
    if (!shape_.empty()) {
      kernels::unravel(found, reinterpret_cast<uint32_t*>(frame.scratch), shape_,
                       frame.outputs[0].data + selected * shape_.size() * sizeof(int64_t));
    }
    return found;
  }

  Dims shape_;
};

// Its values are their own positions, and its input is the row-major source.
class MaskedScatter final : public Selection {
 public:
  MaskedScatter(const View& positions, Engine engine) : Selection(positions, engine, kPositions) {}

  const char* name() const override { return "maskedScatter"; }
  bool updates_any_view() const override { return true; }
  int64_t scratch_bytes() const override { return kPositions * sizeof(uint32_t); }

  size_t start(Frame& frame) const override {
    const auto available = static_cast<size_t>(frame.inputs[0].view->size());
    if (available < frame.feed_size) {
      const size_t needed = scan(frame, 0, frame.feed_size, 0, /*only_counts=*/true);
      if (available < needed) {
        fail(Status::kShapeMismatch,
             "'source' has {} elements; expected at least the {} that 'mask' selects", available,
             needed);
      }
    }
    return Selection::start(frame);
  }

 private:
  size_t emit(Frame& frame, size_t count, const std::byte* const* feeds,
              size_t selected) const override {
    const size_t found = compact_(count, feeds[0], feeds[1], frame.scratch);
    const View& target = *frame.outputs[0].view;
    const size_t width = width_of(target.dtype);
    const kernels::LineFunction put =
        kernels::line_function(kernels::Transfer::kPut, target.dtype, width, engine_);
    const Walk walk(target, target);
    const auto pitch = static_cast<Address>(walk.stride(0));
    const auto* const positions = reinterpret_cast<const uint32_t*>(frame.scratch);
    // One line for the positions in each run of evenly spaced elements.
    for (size_t first = 0, end = 0; first < found; first = end) {
      const Walk::Run run = walk.run_from(positions[first]);
      const size_t run_end = positions[first] + run.count;
      if (positions[found - 1] < run_end) end = found;
      while (end < found && positions[end] < run_end) ++end;
      const kernels::Places start = {
          .index = address_of(frame.scratch) + first * sizeof(uint32_t),
          .table = address_of(frame.outputs[0].data) + run.offset - positions[first] * pitch,
          .plain = address_of(frame.inputs[0].data) + (selected + first) * width};
      put({start, {end - first, {sizeof(uint32_t), 0, width}}, pitch, width});
    }
    return found;
  }
};

constexpr DTypeSet kMasks = {DType::kBool, DType::kUInt8};

View positions_in(Builder& b, const View& mask) {
  View positions = b.iota(mask.shape);
  positions.late = mask.late;
  return positions;
}

}  // namespace

View compacted(Builder& b, const View& values, const View& mask) {
  const std::vector<View> feeds = b.broadcast({values, mask});
  return b.routine(
      std::make_unique<Compact>(feeds[0], b.engine()),
      {.feeds = feeds, .outputs = {b.late_temporary(values.dtype, {feeds[0].size()})}});
}

View true_positions(Builder& b, const View& mask) {
  return compacted(b, positions_in(b, mask), mask);
}

View true_coordinates(Builder& b, const View& mask) {
  const View positions = positions_in(b, mask);
  const Dims capacity = {mask.size(), static_cast<int64_t>(mask.rank())};
  return b.routine(
      std::make_unique<Nonzero>(positions, b.engine()),
      {.feeds = {positions, mask}, .outputs = {b.late_temporary(DType::kInt64, capacity)}});
}

Results masked_select(Builder& b, const Arguments& args) {
  const View input = args.input();
  return {compacted(b, input, args.tensor("mask", kMasks))};
}

Results nonzero(Builder& b, const Arguments& args) {
  const bool as_tuple = args.has("asTuple") && args.flag("asTuple");
  View mask = args.input();
  if (as_tuple && mask.rank() == 0) mask = mask.unsqueeze(0);
  if (mask.width() > 1) mask = b.cast(mask, DType::kBool);
  const View found = true_coordinates(b, mask);
  if (!as_tuple) return {found};
  Results columns;
  for (int64_t dim = 0; dim < found.shape[1]; ++dim) columns.push_back(found.select(1, dim));
  return columns;
}

Results masked_scatter(Builder& b, const Arguments& args) {
  const View input = args.input();
  const View mask = args.tensor("mask", kMasks);
  const View source = b.contiguous(args.tensor("source", {input.dtype}));
  const View result = b.clone(b.broadcast({input, mask})[0]);
  const View positions = b.iota(result.shape);
  return {
      b.routine(std::make_unique<MaskedScatter>(positions, b.engine()), {.feeds = {positions, mask},
                                                                         .inputs = {source},
                                                                         .outputs = {result},
                                                                         .updates_outputs = true})};
}

}  // namespace oplane::ops
