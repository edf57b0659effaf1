#include "ops/family.h"

namespace oplane::families {
namespace {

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

constexpr const char* kWithDType = "input: Tensor, dtype: DType -> Tensor";

constexpr Operator kOperators[] = {
    {"cast", kWithDType, "A copy in another dtype.", kAllDTypes, cast, kFunction | kTakesLate},
    {"to", kWithDType, "The tensor in a dtype, sharing its storage if that is its own.", kAllDTypes,
     cast, kMethod | kView | kTakesLate},
    {"contiguous", "input: Tensor -> Tensor",
     "The tensor in row-major order, sharing its storage if it already is.", kAllDTypes, contiguous,
     kMethod | kView | kTakesLate},
    {"clone", "input: Tensor -> Tensor", "A row-major copy.", kAllDTypes, clone,
     kFunction | kMethod | kTakesLate},
    {"copy", "input: Tensor, src: Tensor -> Tensor",
     "Overwrites the tensor with src, broadcast and cast.", kAllDTypes, copy,
     kInPlace | kTakesLate},
    {"fill", "input: Tensor, value: Tensor -> Tensor",
     "Every element set to a scalar, or to a tensor of shape [] or [1].", kAllDTypes, fill,
     kElementwise | kWritesOneValue},
};

}  // namespace

constinit const Family kCopies = kOperators;

}  // namespace oplane::families
