#include "kernels/primitives.h"

#include "ops/family.h"

namespace oplane::families {
namespace {

using namespace kernels;

constexpr DTypeSet kDivisible = kIntegers | kFloats;

// Integers narrower than 32 bits borrow the int32 kernel.
View divide(Builder& b, const Primitive& primitive, DType dtype, const Arguments& args) {
  if (!kIntegers.contains(dtype) || width_of(dtype) >= 4)
    return b.map(primitive, dtype, args.operands());
  const View input = b.cast(args.operand("input"), dtype);
  const View other = b.cast(args.operand("other"), dtype);
  return b.cast(b.map(primitive, DType::kInt32, {input, other}), dtype);
}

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

constexpr uint16_t kScaling = kElementwise | kWideScalars;

// The bound of div is for complex dtypes: real ones round correctly.
constexpr Operator kOperators[] = {
    elementwise(
        "div", "input: Tensor, other: Tensor, *, roundingMode?: 'trunc'|'floor' -> Tensor", kDiv,
        "input / other. With a rounding mode the quotient is whole, and integers stay integers.",
        {.rule = Rule::kAtLeastFloat, .max_ulp = 4, .traits = kScaling, .lower = div}),
    binary("floorDivide", kFloorDivide, "input / other, rounded down.",
           {.dtypes = kDivisible, .traits = kScaling, .lower = lower_division}),
    binary("remainder", kRemainder, "The remainder of floorDivide, which has the sign of other.",
           {.dtypes = kDivisible, .lower = lower_division}),
    binary("fmod", kFmod, "The remainder that has the sign of input, as % gives in JavaScript.",
           {.dtypes = kDivisible, .lower = lower_division}),
};

}  // namespace

constinit const Family kDivision = kOperators;

}  // namespace oplane::families
