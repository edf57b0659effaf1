#include "kernels/primitives.h"

#include "ops/elementwise/lowerings.h"

namespace oplane::ops {

using namespace kernels;

namespace {

constexpr DTypeSet kDivisible = kIntegers | kFloats;

// Integers narrower than 32 bits borrow the int32 kernel.
View divide(Builder& b, const Primitive& primitive, DType dtype, const Arguments& args) {
  if (!kIntegers.contains(dtype) || width_of(dtype) >= 4)
    return b.map(primitive, dtype, args.operands());
  const View input = b.cast(args.operand("input"), dtype);
  const View other = b.cast(args.operand("other"), dtype);
  return b.cast(b.map(primitive, DType::kInt32, {input, other}), dtype);
}

}  // namespace

Results lower_division(Builder& b, const Arguments& args) {
  return {divide(b, *b.op().primitive, promote(b, args.operands()), args)};
}

Results div(Builder& b, const Arguments& args) {
  if (!args.has("roundingMode")) return lower_elementwise(b, args);
  const DType dtype = result_type(args.operands());
  if (!kDivisible.contains(dtype)) {
    fail(Status::kUnsupportedDType, "the operands are {}; expected {} with 'roundingMode'", dtype,
         kDivisible);
  }
  b.accept("input", dtype);
  if (args.text("roundingMode") == "floor") return {divide(b, kFloorDivide, dtype, args)};
  if (kIntegers.contains(dtype)) return {divide(b, kTruncDivide, dtype, args)};
  return {b.map(kTrunc, {divide(b, kDiv, dtype, args)})};
}

}  // namespace oplane::ops
