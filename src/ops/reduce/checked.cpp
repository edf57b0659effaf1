#include "ops/reduce/checked.h"

#include "core/error.h"
#include "ops/reduce/reduce.h"

namespace oplane {
namespace {

// Passes a bool on if it is true.
class Check final : public Routine {
 public:
  explicit Check(const char* message) : message_(message) {}

  const char* name() const override { return "check"; }
  size_t start(Frame& frame) const override {
    if (*frame.inputs[0].data == std::byte{0}) fail(Status::kInvalidArgument, "{}", message_);
    return 1;
  }
  void run(Frame& frame, size_t /*first*/, size_t /*last*/) const noexcept override {
    *frame.outputs[0].data = std::byte{1};
  }

 private:
  const char* message_;
};

}  // namespace

Value checked(const Value& value, const View& holds, const char* message) {
  Builder& b = value.builder();
  const View passed = b.routine(std::make_unique<Check>(message),
                                {.inputs = {all(b, holds, Dims::ascending(holds.rank()))},
                                 .outputs = {b.temporary(DType::kBool, {})}});
  // Reading it keeps the check in the plan, and ahead of what uses the value.
  return value.unless(passed, value);
}

}  // namespace oplane
