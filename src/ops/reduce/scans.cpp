#include <algorithm>

#include "kernels/reduce/scan.h"
#include "ops/index/indexing.h"
#include "ops/reduce/lowerings.h"
#include "ops/reduce/reduce.h"
#include "ops/reduce/scans.h"
#include "ops/sort/order.h"

namespace oplane::ops {
namespace {

// Scans a feed of [outer, length, inner] along its length. A chain is a strip of some slabs, and
// a task is a stretch of it.
class Scan final : public Routine {
 public:
  Scan(const kernels::ScanKernel& kernel, Engine engine, size_t dim, size_t inner)
      : function_(engine == Engine::kAiCore ? kernel.ai_core : kernel.ai_cpu),
        result_width_(width_of(kernel.result)),
        total_bytes_(kernel.total_bytes),
        dim_(dim),
        inner_(inner),
        strips_(divide_up(inner, kStrip)),
        steps_per_task_(kTaskElements / std::clamp<size_t>(inner, 1, kStrip)) {}

  const char* name() const override { return "scan"; }
  int64_t scratch_bytes() const override { return int64_t{kStrip} * total_bytes_; }
  size_t chain_length(const Frame& frame) const override {
    return divide_up(length(frame), steps_per_task_);
  }

  size_t start(Frame& frame) const override {
    if (frame.feed_size == 0) return 0;
    return divide_up(frame.feed_size, chain_size(frame)) * strips_ * chain_length(frame);
  }

  void run(Frame& frame, size_t first, size_t last) const noexcept override {
    const size_t slab = length(frame) * inner_;
    const size_t size = chain_size(frame);
    const size_t stretches = chain_length(frame);
    for (size_t task = first; task < last; ++task) {
      const size_t chain = task / stretches;
      const size_t step = task % stretches * steps_per_task_;
      const size_t steps = std::min(steps_per_task_, length(frame) - step);
      size_t start = chain / strips_ * size;
      const size_t end = start + std::min(size, frame.feed_size - start);
      while (start < end) {
        if (inner_ == 1 && stretches == 1 && slab <= frame.read_limit) {
          const size_t lines = std::min({frame.read_limit / slab, (end - start) / slab, kStrip});
          scan(frame, start, {nullptr, nullptr, slab, 1, lines, slab, frame.scratch, false});
          start += lines * slab;
        } else {
          scan_strip(frame, start, step, step + steps, chain % strips_ * kStrip);
          start += slab;
        }
      }
    }
  }

 private:
  static constexpr size_t kStrip = Frame::kShortestLimit;
  static constexpr size_t kTaskElements = 1 << 15;
  // The kernel goes down the rows of a tile again and again, so they must stay in the cache.
  static constexpr size_t kTileElements = 1024;
  static constexpr size_t kFewestRows = 4;

  size_t length(const Frame& frame) const {
    return static_cast<size_t>(frame.outputs[0].view->shape[dim_]);
  }

  // The elements of a chain's slabs. There are several only if each is less than a stretch.
  size_t chain_size(const Frame& frame) const {
    const size_t slab = length(frame) * inner_;
    return std::max<size_t>(kTaskElements / slab, 1) * slab;
  }

  // Takes the steps in [step, end) of the slab at `start`.
  void scan_strip(Frame& frame, size_t start, size_t step, size_t end, size_t column) const {
    const size_t lines = std::min(kStrip, inner_ - column);
    const bool spans_rows = lines == inner_ || frame.read_limit >= frame.feed_size;
    const size_t readable = spans_rows ? frame.read_limit / inner_ : 1;
    const size_t most = std::min(readable, std::max(kTileElements / inner_, kFewestRows));
    for (size_t steps = 0; step < end; step += steps) {
      steps = std::min(most, end - step);
      scan(frame, start + step * inner_ + column,
           {nullptr, nullptr, steps, inner_, lines, 1, frame.scratch, step != 0});
    }
  }

  void scan(Frame& frame, size_t start, kernels::ScanTile tile) const {
    const size_t span = (tile.steps - 1) * tile.step_stride + (tile.lines - 1) * tile.line_stride;
    tile.in = frame.read(start, span + 1)[0];
    tile.out = frame.outputs[0].data + start * result_width_;
    function_(tile);
  }

  kernels::ScanFunction function_;
  size_t result_width_;
  uint8_t total_bytes_;
  size_t dim_;
  size_t inner_;
  size_t strips_;
  size_t steps_per_task_;
};

View scanned(Builder& b, kernels::ScanKernels table, const View& input, size_t dim) {
  const kernels::ScanKernel& kernel = kernel_for(table, input.dtype);
  const auto inner = static_cast<size_t>(input.shape.product(dim + 1));
  b.use_ai_cpu_unless(kernel.ai_core != nullptr);
  if (inner == 1) b.use_ai_cpu("each element waits for its neighbour");
  return b.routine(std::make_unique<Scan>(kernel, b.engine(), dim, inner),
                   {.feeds = {b.cast(input, kernel.input)},
                    .outputs = {b.temporary(kernel.result, input.shape, input.late)}});
}

Results scan(Builder& b, const Arguments& args, kernels::ScanKernels table) {
  const View input = accumulated_input(b, args);
  const size_t dim = args.dim("dim", input.rank());
  return {
      b.cast(input.rank() == 0 ? input : scanned(b, table, input, dim), accumulated_dtype(args))};
}

Results running_extreme(Builder& b, const Arguments& args, bool is_least) {
  const Value input = operand(b, args);
  const size_t dim = args.dim("dim", input.rank());
  const Value x = input.with(raised_to(input, 1));
  // Negating a float, unlike reversing its key, leaves NaN the greatest.
  const bool negates = is_least && kFloats.contains(x.dtype);
  const View keys = sort_keys(b, negates ? -x : x, is_least && !negates);
  const View indices = scanned(b, kernels::kRunningArgmax, keys, dim);
  if (input.rank() == 0) return {input, indices.select(0, 0)};
  return {gathered(b, dim, indices, x), indices};
}

}  // namespace

View running_sum(Builder& b, const View& input, size_t dim) {
  return scanned(b, kernels::kRunningSum, input, dim);
}

Results cummax(Builder& b, const Arguments& args) { return running_extreme(b, args, false); }
Results cummin(Builder& b, const Arguments& args) { return running_extreme(b, args, true); }

Results logcumsumexp(Builder& b, const Arguments& args) {
  return scan(b, args, {&kernels::kRunningLogSumExp, 1});
}

Results cumsum(Builder& b, const Arguments& args) { return scan(b, args, kernels::kRunningSum); }

Results cumprod(Builder& b, const Arguments& args) {
  const View input = args.input();
  const bool is_short = accumulated_dtype(args) == DType::kFloat32 && input.rank() > 0 &&
                        input.shape[args.dim("dim", input.rank())] <= kernels::kMostShortFactors;
  return scan(b, args,
              is_short ? std::span(&kernels::kShortRunningProduct, 1) : kernels::kRunningProduct);
}

}  // namespace oplane::ops
