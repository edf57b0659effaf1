#include "kernels/nn/softmax.h"

#include <algorithm>

#include "kernels/primitives.h"
#include "ops/nn/lowerings.h"
#include "ops/reduce/fold.h"
#include "ops/reduce/reduce.h"

namespace oplane::ops {
namespace {

// Along the last dimension, finishing each row while it is in the cache. A long row is a chain
// instead, with a task for each phase of each piece.
class SoftmaxRows final : public Routine {
 public:
  SoftmaxRows(DType dtype, bool takes_log)
      : kernel_(kernels::softmax(dtype)), width_(width_of(dtype)), takes_log_(takes_log) {}

  const char* name() const override { return "softmax"; }
  int64_t cost_per_element() const override { return 8; }

  int64_t scratch_bytes() const override { return sizeof(LongSoftmax); }
  size_t chain_length(const Frame& frame) const override {
    return pieces(frame) == 1 ? 1 : LongSoftmax::kPhases * pieces(frame);
  }

  size_t start(Frame& frame) const override {
    if (frame.feed_size == 0) return 0;
    return divide_up(frame.feed_size, task_size(frame)) * chain_length(frame);
  }

  void run(Frame& frame, size_t first, size_t last) const noexcept override {
    if (pieces(frame) == 1) return run_rows(frame, first, last);
    for (size_t task = first; task < last; ++task) run_piece(frame, task);
  }

 private:
  using LongSoftmax = kernels::LongSoftmax;

  static constexpr size_t kTaskElements = 1 << 14;
  static constexpr size_t kPieceElements = 1 << 18;

  void run_rows(Frame& frame, size_t first, size_t last) const {
    const size_t length = row_length(frame);
    const size_t size = task_size(frame);
    const auto end =
        static_cast<size_t>(std::min<uint64_t>(uint64_t{last} * size, frame.feed_size));
    const size_t most_rows = std::max<size_t>(frame.read_limit / length, 1);
    for (size_t start = first * size, rows = 0; start < end; start += rows * length) {
      rows = std::min(most_rows, (end - start) / length);
      std::byte* const out = frame.outputs[0].data + start * width_;
      kernel_.rows(rows, length, read_whole(frame, start, rows * length, width_, out), takes_log_,
                   out);
    }
  }

  void run_piece(Frame& frame, size_t task) const {
    const size_t link = task % chain_length(frame);
    auto* const row = reinterpret_cast<LongSoftmax*>(frame.scratch);
    if (link == 0) *row = {takes_log_};
    const auto phase = static_cast<LongSoftmax::Phase>(link / pieces(frame));
    const size_t column = link % pieces(frame) * kPieceElements;
    const size_t start = task / chain_length(frame) * row_length(frame) + column;
    const size_t count = std::min(kPieceElements, row_length(frame) - column);
    std::byte* const out = frame.outputs[0].data + start * width_;
    // What had to be computed is in `out` from the first phase on.
    const bool is_kept = phase != LongSoftmax::Phase::kGreatest && count > frame.read_limit;
    kernel_.piece(*row, phase, count, is_kept ? out : read_whole(frame, start, count, width_, out),
                  out);
  }

  static size_t pieces(const Frame& frame) { return divide_up(row_length(frame), kPieceElements); }

  static size_t row_length(const Frame& frame) {
    return static_cast<size_t>(frame.outputs[0].view->shape.back());
  }

  static size_t task_size(const Frame& frame) {
    const size_t length = row_length(frame);
    return std::max<size_t>(kTaskElements / length, 1) * length;
  }

  kernels::SoftmaxKernel kernel_;
  size_t width_;
  bool takes_log_;
};

View composed_softmax(Builder& b, const View& x, size_t dim, bool takes_log) {
  const Dims dims = {static_cast<int64_t>(dim)};
  const View greatest = reduce(b, {kernels::kGreatest, 0.0}, x, dims)[0];
  const View shifted = b.map(kernels::kSub, {x, greatest});
  const View powers = b.map(kernels::kExp, {shifted});
  const View total = sum(b, powers, dims);
  if (!takes_log) return b.map(kernels::kDiv, {powers, total});
  // Subtracting again is cheaper than keeping `shifted` in memory.
  return b.map(kernels::kSub, {b.map(kernels::kSub, {x, greatest}), b.map(kernels::kLog, {total})});
}

View softmax_along(Builder& b, const View& x, size_t dim, bool takes_log) {
  if (dim + 1 < x.rank() || b.engine() == Engine::kAiCpu) {
    return composed_softmax(b, x, dim, takes_log);
  }
  if (dim > 0 && x.shape[dim] < int64_t{kernels::kShortestVectorRow}) {
    if (x.late) return composed_softmax(b, x, dim, takes_log);
    // Short rows go faster as planes.
    return composed_softmax(b, x.move_dim(dim, 0), 0, takes_log).move_dim(0, dim);
  }
  return b.routine(std::make_unique<SoftmaxRows>(x.dtype, takes_log),
                   {.feeds = {x}, .outputs = {b.temporary(x.dtype, x.shape, x.late)}});
}

Results lower_softmax(Builder& b, const Arguments& args, bool takes_log) {
  b.accept(args.has("dtype") ? "dtype" : "input", args.dtype_or("dtype", args.input().dtype));
  const View input = accumulated_input(b, args);
  const size_t dim = args.dim("dim", input.rank());
  const View x = b.widen(input);
  const View result = x.rank() == 0 ? softmax_along(b, x.unsqueeze(0), 0, takes_log).select(0, 0)
                                    : softmax_along(b, x, dim, takes_log);
  return {b.cast(result, input.dtype)};
}

}  // namespace

Results softmax(Builder& b, const Arguments& args) { return lower_softmax(b, args, false); }
Results log_softmax(Builder& b, const Arguments& args) { return lower_softmax(b, args, true); }

}  // namespace oplane::ops
