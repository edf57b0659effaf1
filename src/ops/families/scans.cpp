#include <algorithm>

#include "kernels/scan.h"
#include "ops/family.h"
#include "ops/reduce.h"

namespace oplane::families {
namespace {

// Scans a stream of [outer, length, inner] along its length. A task is a strip of some slabs or,
// where there is only one strip of one slab, a stretch of it.
class Scan final : public Routine {
 public:
  Scan(const kernels::ScanKernel& kernel, Engine engine, size_t dim, size_t outer, size_t inner)
      : function_(engine == Engine::kAiCore ? kernel.ai_core : kernel.ai_cpu),
        result_width_(width_of(kernel.result)),
        dim_(dim),
        inner_(inner),
        strips_(divide_up(inner, kStrip)),
        is_one_strip_(outer == 1 && strips_ == 1) {}

  int64_t scratch_bytes() const override { return kStrip * kMaxWidth; }
  bool is_serial() const override { return is_one_strip_; }

  size_t start(Frame& frame) const override {
    if (frame.stream_size == 0) return 0;
    if (is_one_strip_) return divide_up(frame.stream_size / inner_, steps_per_task());
    return divide_up(frame.stream_size, task_size(frame)) * strips_;
  }

  void run(Frame& frame, size_t first, size_t last) const noexcept override {
    if (is_one_strip_) {
      const uint64_t end =
          std::min<uint64_t>(uint64_t{last} * steps_per_task(), frame.stream_size / inner_);
      return scan_strip(frame, 0, first * steps_per_task(), static_cast<size_t>(end), 0);
    }
    for (size_t task = first; task < last; ++task) {
      const size_t slab = slab_size(frame);
      size_t start = task / strips_ * task_size(frame);
      const size_t end = start + std::min(task_size(frame), frame.stream_size - start);
      while (start < end) {
        if (inner_ == 1 && slab <= frame.read_limit) {
          const size_t lines = std::min({frame.read_limit / slab, (end - start) / slab, kStrip});
          scan(frame, start, {nullptr, nullptr, slab, 1, lines, slab, frame.scratch, false});
          start += lines * slab;
        } else {
          scan_strip(frame, start, 0, slab / inner_, task % strips_ * kStrip);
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

  size_t slab_size(const Frame& frame) const {
    return static_cast<size_t>(frame.outputs[0].view->shape[dim_]) * inner_;
  }

  size_t task_size(const Frame& frame) const {
    const size_t slab = slab_size(frame);
    return std::max<size_t>(kTaskElements / slab, 1) * slab;
  }

  size_t steps_per_task() const { return kTaskElements / inner_; }

  // Takes the steps in [step, end) of the slab at `start`.
  void scan_strip(Frame& frame, size_t start, size_t step, size_t end, size_t column) const {
    const size_t lines = std::min(kStrip, inner_ - column);
    const bool spans_rows = lines == inner_ || frame.read_limit >= frame.stream_size;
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
  size_t dim_;
  size_t inner_;
  size_t strips_;
  bool is_one_strip_;
};

Results scan(Builder& b, const Arguments& args, kernels::ScanKernels table) {
  const View input = accumulated_input(b, args);
  const size_t dim = args.dim("dim", input.rank());
  const DType dtype = accumulated_dtype(args);
  if (input.rank() == 0) return {b.cast(input, dtype)};

  const kernels::ScanKernel& kernel = kernel_for(table, input.dtype);
  const auto outer = static_cast<size_t>(input.shape.product(0, dim));
  const auto inner = static_cast<size_t>(input.shape.product(dim + 1));
  if (kernel.ai_core == nullptr) b.use_ai_cpu("vectors do not win for this dtype");
  if (inner == 1) b.use_ai_cpu("each element waits for its neighbour");
  const View result = b.routine(std::make_unique<Scan>(kernel, b.engine(), dim, outer, inner),
                                {.streams = {b.cast(input, kernel.input)},
                                 .outputs = {b.temporary(kernel.result, input.shape, input.late)}});
  return {b.cast(result, dtype)};
}

Results cumsum(Builder& b, const Arguments& args) { return scan(b, args, kernels::kRunningSum); }

Results cumprod(Builder& b, const Arguments& args) {
  return scan(b, args, kernels::kRunningProduct);
}

constexpr const char* kSignature = "input: Tensor, dim: Int, *, dtype?: DType -> Tensor";
constexpr uint16_t kTraits = kFunction | kMethod | kInPlace | kTakesLate;

constexpr Operator kOperators[] = {
    {"cumsum", kSignature, "The running sum along a dimension. Integers give int64.", kAllDTypes,
     cumsum, kTraits, 4, nullptr, kReals},
    {"cumprod", kSignature, "The running product along a dimension. Integers give int64.",
     kAllDTypes, cumprod, kTraits | kErrorGrows, 4, nullptr, kFloats},
};

}  // namespace

constinit const Family kScans = kOperators;

}  // namespace oplane::families
