#include <algorithm>

#include "kernels/compact.h"
#include "ops/family.h"

namespace oplane::families {
namespace {

// Streams: the values and the mask.
class Compact final : public Routine {
 public:
  Compact(size_t width, Engine engine) : width_(width), kernel_(kernels::compact(width, engine)) {}

  void run(Frame& frame, size_t /*first*/, size_t /*last*/) const noexcept override {
    size_t length = 0;
    for (size_t start = 0; start < frame.stream_size;) {
      const size_t count = std::min(frame.read_limit, frame.stream_size - start);
      const std::byte* const* streams = frame.read(start, count);
      length += kernel_(count, streams[0], streams[1], frame.outputs[0].data + length * width_);
      start += count;
    }
    frame.set_length(length);
  }

 private:
  size_t width_;
  CompactFunction kernel_;
};

Results masked_select(Builder& b, const Arguments& args) {
  const View mask = args.tensor("mask", {DType::kBool, DType::kUInt8});
  const std::vector<View> streams = b.broadcast({args.input(), mask});
  const View& values = streams[0];
  return {b.routine(
      std::make_unique<Compact>(width_of(values.dtype), b.engine()),
      {.streams = streams, .outputs = {b.late_temporary(values.dtype, {values.size()})}})};
}

constexpr Operator kOperators[] = {
    {"maskedSelect", "input: Tensor, mask: Tensor -> Tensor",
     "The elements where the mask is true, in row-major order, as a 1-D tensor.", kAllDTypes,
     masked_select, kFunction | kMethod | kTakesLate},
};

}  // namespace

constinit const Family kSelection = kOperators;

}  // namespace oplane::families
