#include <oplane/family.h>

#include <algorithm>
#include <memory>

#include "kernels.h"

namespace audio {
namespace {

using namespace oplane;

// Its feed is the rows, one after another, and a task is one row. Whatever elementwise operators
// compute the feed run inside `read`, a block at a time.
class ZeroCrossings final : public Routine {
 public:
  ZeroCrossings(size_t length, Engine engine) : length_(length), count_(count_crossings(engine)) {}

  const char* name() const override { return "zeroCrossings"; }

  size_t start(Frame& frame) const override {
    return static_cast<size_t>(frame.outputs[0].view->size());
  }

  void run(Frame& frame, size_t first, size_t last) const noexcept override {
    for (size_t row = first; row < last; ++row) {
      size_t crossings = 0;
      // Each block begins with the last sample of the one before, so that no pair is missed.
      for (size_t at = 0; at + 1 < length_;) {
        const size_t n = std::min(frame.read_limit, length_ - at);
        const std::byte* const block = frame.read(row * length_ + at, n)[0];
        crossings += count_(n, reinterpret_cast<const float*>(block));
        at += n - 1;
      }
      frame.outputs[0].as<int64_t>()[row] = static_cast<int64_t>(crossings);
    }
  }

 private:
  size_t length_;
  CrossingsFunction count_;
};

Results zero_crossings(Builder& b, const Arguments& args) {
  const View input = args.input();
  if (input.rank() == 0) {
    fail(Status::kShapeMismatch, "'input' has shape []; expected at least one dimension");
  }
  const size_t dim = args.dim("dim", input.rank());
  Dims shape = input.shape;
  shape.erase(dim);
  const View rows = b.cast(input.move_dim(dim, input.rank() - 1), DType::kFloat32);
  return {b.routine(std::make_unique<ZeroCrossings>(input.shape[dim], b.engine()),
                    {.feeds = {rows}, .outputs = {b.temporary(DType::kInt64, shape)}})};
}

constexpr Operator kOperators[] = {
    unary("softClip", kSoftClip, "Bends a signal smoothly into [-1, 1].",
          {.dtypes = kReals, .rule = Rule::kAtLeastFloat, .max_ulp = 2}),
    {.name = "zeroCrossings",
     .signature = "input: Tensor, *, dim: Int = -1 -> Tensor",
     .summary = "How often a signal passes between negative and other values along a dimension.",
     .dtypes = kSigned | kHalves | DTypeSet{DType::kFloat32},
     .lower = zero_crossings},
};

}  // namespace

OPLANE_FAMILY(audio, kOperators);

}  // namespace audio
