// Operators that give bools, and those that choose by them.
#include "kernels/primitives.h"

#include "lowering/complex_parts.h"
#include "ops/elementwise/closeness.h"
#include "ops/family.h"

namespace oplane::families {
namespace {

using namespace kernels;

Results swapped(Builder& b, const Arguments& args) {
  return {map_promoted(b, {args.operand("other"), args.operand("input")})};
}

Results isclose(Builder& b, const Arguments& args) { return {is_close(b, args)}; }

// Applies the operator's test to each part of a number, and joins two answers with `join`.
View classify(Builder& b, const Arguments& args, const Primitive& join, bool for_integers) {
  const DType dtype = promote(b, args.operands());
  const View input = args.input();
  const Primitive& test = *b.op().primitive;
  if (kIntegral.contains(dtype)) return b.full(input.shape, for_integers, DType::kBool, input.late);
  if (kFloats.contains(dtype)) return b.map(test, {input});
  return b.map(join, {b.map(test, {real_part(input)}), b.map(test, {imag_part(input)})});
}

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

constexpr DTypeSet kMasks = {DType::kBool, DType::kUInt8};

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

constexpr uint16_t kNotInPlace = kElementwise & ~kInPlace;
constexpr Elementwise kEquality = {.rule = Rule::kCompare};
constexpr Elementwise kLess = {.dtypes = kReals, .rule = Rule::kCompare};
constexpr Elementwise kGreater = {.dtypes = kReals, .rule = Rule::kCompare, .lower = swapped};
constexpr Elementwise kOnTruths = {.rule = Rule::kLogical};

constexpr Operator kOperators[] = {
    binary("eq", kEq, "Whether input equals other.", kEquality),
    binary("ne", kNe, "Whether input differs from other.", kEquality),
    binary("lt", kLt, "Whether input < other.", kLess),
    binary("le", kLe, "Whether input <= other.", kLess),
    binary("gt", kLt, "Whether input > other.", kGreater),
    binary("ge", kLe, "Whether input >= other.", kGreater),
    elementwise("isclose",
                "input: Tensor, other: Tensor, *, rtol: Float = 1e-5, atol: Float = 1e-8, "
                "equalNan: Bool = false -> Tensor",
                kIsClose, "Whether input is within atol + rtol * abs(other) of other.",
                {.traits = kNotInPlace, .lower = isclose}),
    unary("isnan", kIsNan, "Whether a number, or either of its parts, is NaN.",
          {.traits = kNotInPlace, .lower = in_any_part}),
    unary("isinf", kIsInf, "Whether a number, or either of its parts, is infinite.",
          {.traits = kNotInPlace, .lower = in_any_part}),
    unary("isfinite", kIsFinite, "Whether a number is neither NaN nor infinite.",
          {.traits = kNotInPlace, .lower = in_every_part}),
    unary("signbit", kSignbit, "Whether the sign bit is set, as it is in -0.",
          {.dtypes = kReals, .traits = kNotInPlace, .lower = signbit}),
    binary("logicalAnd", kLogicalAnd, "Whether both are non-zero.", kOnTruths),
    binary("logicalOr", kLogicalOr, "Whether either is non-zero.", kOnTruths),
    binary("logicalXor", kLogicalXor, "Whether exactly one is non-zero.", kOnTruths),
    unary("logicalNot", kLogicalNot, "Whether the input is zero.", kOnTruths),
    elementwise("where", "condition: Tensor, input: Tensor, other: Tensor -> Tensor", kWhere,
                "input where the condition is true, and other elsewhere.",
                {.traits = kNotInPlace, .lower = where}),
    elementwise("maskedFill", "input: Tensor, mask: Tensor, value: Tensor -> Tensor", kWhere,
                "The input, with one value wherever the mask is true.", {.lower = masked_fill}),
};

}  // namespace

constinit const Family kComparison = kOperators;

}  // namespace oplane::families
