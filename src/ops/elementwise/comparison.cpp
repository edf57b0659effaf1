// Operators that give bools, and those that choose by them.
#include "kernels/primitives.h"

#include <limits>

#include "lowering/complex_parts.h"
#include "ops/elementwise/closeness.h"
#include "ops/elementwise/lowerings.h"

namespace oplane::ops {

using namespace kernels;

namespace {

// Applies the operator's test to each part of a number, and joins two answers with `join`.
View classify(Builder& b, const Arguments& args, const Primitive& join, bool for_integers) {
  const DType dtype = promote(b, args.operands());
  const View input = args.input();
  const Primitive& test = *b.op().primitive;
  if (kIntegral.contains(dtype)) return b.full(input.shape, for_integers, DType::kBool, input.late);
  if (kFloats.contains(dtype)) return b.map(test, {input});
  return b.map(join, {b.map(test, {real_part(input)}), b.map(test, {imag_part(input)})});
}

constexpr DTypeSet kMasks = {DType::kBool, DType::kUInt8};

Results is_infinity(Builder& b, const Arguments& args, double sign) {
  const Value x = operand(b, args, "input", promote(b, args.operands()));
  if (!kFloats.contains(x.dtype)) return {b.full(x.shape, false, DType::kBool, x.late)};
  return {x.equals(sign * std::numeric_limits<double>::infinity())};
}

}  // namespace

Results swapped(Builder& b, const Arguments& args) {
  return {map_promoted(b, {args.operand("other"), args.operand("input")})};
}

Results isclose(Builder& b, const Arguments& args) { return {is_close(b, args)}; }

Results in_any_part(Builder& b, const Arguments& args) {
  return {classify(b, args, kLogicalOr, false)};
}

Results in_every_part(Builder& b, const Arguments& args) {
  return {classify(b, args, kLogicalAnd, true)};
}

Results signbit(Builder& b, const Arguments& args) {
  const DType dtype = promote(b, args.operands());
  if (kFloats.contains(dtype)) return lower_elementwise(b, args);
  return {b.map(kLt, dtype, {args.operand("input"), 0})};
}

Results where(Builder& b, const Arguments& args) {
  const Term input = args.operand("input");
  const Term other = args.operand("other");
  const DType dtype = promote(b, {input, other});
  return {b.map(kWhere, dtype, {args.tensor("condition", kMasks), input, other})};
}

Results masked_fill(Builder& b, const Arguments& args) {
  const Term input = args.operand("input");
  const DType dtype = promote(b, {input});
  const View mask = args.tensor("mask", kMasks);
  const Term value = args.operand("value");
  if (value.view != nullptr && !kComplexes.contains(dtype)) require_dtype(value, kReals);
  if (value.view != nullptr && value.view->rank() != 0) {
    fail(Status::kShapeMismatch, "'value' has shape {}; expected a scalar or rank 0",
         value.view->shape);
  }
  return {b.map(kWhere, dtype, {mask, value, input})};
}

Results isposinf(Builder& b, const Arguments& args) { return is_infinity(b, args, 1); }
Results isneginf(Builder& b, const Arguments& args) { return is_infinity(b, args, -1); }

}  // namespace oplane::ops
