#include "kernels/softmax.h"

#include <algorithm>

#include "kernels/elementwise/arithmetic.h"
#include "kernels/elementwise/exponential.h"
#include "ops/family.h"
#include "ops/reduce.h"
#include "ops/routines/reduce.h"

namespace oplane::families {
namespace {

// Along the last dimension, finishing each row while it is in the cache.
class SoftmaxRows final : public Routine {
 public:
  SoftmaxRows(DType dtype, bool takes_log)
      : kernel_(kernels::softmax(dtype)), width_(width_of(dtype)), takes_log_(takes_log) {}

  int64_t cost_per_element() const override { return 8; }

  size_t start(Frame& frame) const override {
    return frame.stream_size == 0 ? 0 : divide_up(frame.stream_size, task_size(frame));
  }

  void run(Frame& frame, size_t first, size_t last) const noexcept override {
    if (first == last) return;
    const size_t length = row_length(frame);
    const size_t size = task_size(frame);
    const auto end =
        static_cast<size_t>(std::min<uint64_t>(uint64_t{last} * size, frame.stream_size));
    const size_t most_rows = std::max<size_t>(frame.read_limit / length, 1);
    for (size_t start = first * size, rows = 0; start < end; start += rows * length) {
      rows = std::min(most_rows, (end - start) / length);
      std::byte* const out = frame.outputs[0].data + start * width_;
      kernel_(rows, length, read_whole(frame, start, rows * length, width_, out), takes_log_, out);
    }
  }

 private:
  static constexpr size_t kTaskElements = 1 << 14;

  static size_t row_length(const Frame& frame) {
    return static_cast<size_t>(frame.outputs[0].view->shape.back());
  }

  static size_t task_size(const Frame& frame) {
    const size_t length = row_length(frame);
    return std::max<size_t>(kTaskElements / length, 1) * length;
  }

  kernels::SoftmaxFunction kernel_;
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
                   {.streams = {x}, .outputs = {b.temporary(x.dtype, x.shape, x.late)}});
}

Results lower_softmax(Builder& b, const Arguments& args, bool takes_log) {
  const View input = accumulated_input(b, args);
  b.accept(args.has("dtype") ? "dtype" : "input", input.dtype);
  const size_t dim = args.dim("dim", input.rank());
  const View x = b.widen(input);
  const View result = x.rank() == 0 ? softmax_along(b, x.unsqueeze(0), 0, takes_log).select(0, 0)
                                    : softmax_along(b, x, dim, takes_log);
  return {b.cast(result, input.dtype)};
}

Results softmax(Builder& b, const Arguments& args) { return lower_softmax(b, args, false); }
Results log_softmax(Builder& b, const Arguments& args) { return lower_softmax(b, args, true); }

constexpr const char* kSignature = "input: Tensor, dim: Int, *, dtype?: DType -> Tensor";
constexpr uint16_t kTraits = kFunction | kMethod | kTakesLate;

constexpr Operator kOperators[] = {
    {"softmax", kSignature, "Exponentials, scaled to sum to 1 along a dimension.", kFloats, softmax,
     kTraits | kErrorGrows, 4, nullptr, kFloats, Rule::kPromote},
    {"logSoftmax", kSignature, "The logarithm of softmax, without its underflow.", kFloats,
     log_softmax, kTraits, 4, nullptr, kFloats, Rule::kPromote},
};

}  // namespace

constinit const Family kSoftmax = kOperators;

}  // namespace oplane::families
