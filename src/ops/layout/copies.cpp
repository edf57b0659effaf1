#include "ops/layout/lowerings.h"

namespace oplane::ops {

Results cast(Builder& b, const Arguments& args) {
  return {b.cast(args.operand("input"), args.dtype("dtype"))};
}

Results contiguous(Builder& b, const Arguments& args) { return {b.contiguous(args.input())}; }

Results clone(Builder& b, const Arguments& args) { return {b.clone(args.input())}; }

Results copy(Builder& b, const Arguments& args) {
  const View input = args.input();
  const View result = b.temporary(input.dtype, input.shape, input.late);
  b.copy_into(result, args.operand("src"));
  return {result};
}

Results fill(Builder& b, const Arguments& args) {
  const View input = args.input();
  View value = b.cast(args.operand("value"), input.dtype);
  if (value.rank() > 1 || value.size() != 1) {
    fail(Status::kShapeMismatch, "'value' has shape {}; expected [] or [1]", value.shape);
  }
  if (value.rank() == 1) value = value.select(0, 0);
  return {b.full(input.shape, value, input.dtype, input.late)};
}

}  // namespace oplane::ops
