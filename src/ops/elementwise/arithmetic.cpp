#include "kernels/primitives.h"

#include <cfloat>

#include "lowering/kernel_lookup.h"
#include "ops/family.h"

namespace oplane::families {
namespace {

using namespace kernels;

// A Scalar option that multiplies values of `dtype`.
Term coefficient(const Arguments& args, const char* name, DType dtype) {
  const Term term = args.operand(name);
  if (category_of(term.dtype()) > std::max(category_of(dtype), Category::kInteger)) {
    fail(Status::kUnsupportedDType, "'{}' is {}; expected {} for a {} result", name,
         term.scalar().to_string(), kIntegral.contains(dtype) ? "an integer" : "a real number",
         dtype);
  }
  return term;
}

// Rounded to `dtype` and then widened, so that a chain of steps on halves rounds only at its end.
View widened(Builder& b, const Term& term, DType dtype) {
  return b.widen(b.cast(term, term.view != nullptr ? dtype : compute_type_of(dtype)));
}

Results add_or_sub(Builder& b, const Arguments& args) {
  const DType dtype = promote(b, args.operands());
  const Term alpha = coefficient(args, "alpha", dtype);
  if (alpha.scalar().equals(1)) return lower_elementwise(b, args);
  const View input = widened(b, args.operand("input"), dtype);
  const View other = widened(b, args.operand("other"), dtype);
  const View scaled = b.map(kMul, other.dtype, {other, alpha});
  return {b.cast(b.map(*b.op().primitive, {input, scaled}), dtype)};
}

Results addcmul(Builder& b, const Arguments& args) {
  const DType dtype = promote(b, args.operands());
  const Term value = coefficient(args, "value", dtype);
  View factor = widened(b, args.operand("tensor1"), dtype);
  if (!value.scalar().equals(1)) factor = b.map(kMul, factor.dtype, {factor, value});
  const View product = b.map(kMul, {factor, widened(b, args.operand("tensor2"), dtype)});
  return {b.cast(b.map(kAdd, {widened(b, args.operand("input"), dtype), product}), dtype)};
}

Results square(Builder& b, const Arguments& args) {
  const DType dtype = promote(b, args.operands());
  const View input = b.cast(args.input(), dtype == DType::kBool ? DType::kInt64 : dtype);
  return {b.map(kMul, {input, input})};
}

Results reciprocal(Builder& b, const Arguments& args) {
  return {b.map(kDiv, promote(b, args.operands()), {1, args.operand("input")})};
}

Results rsqrt(Builder& b, const Arguments& args) {
  const DType dtype = promote(b, args.operands());
  const View root = b.map(kSqrt, compute_type_of(dtype), args.operands());
  return {b.cast(b.map(kDiv, {1, root}), dtype)};
}

View clamped(Builder& b, DType dtype, const Term& x, const Term& low, const Term& high) {
  const auto is_number = [&](const Term& bound) {
    return !kFloats.contains(dtype) || (bound.view == nullptr && !bound.is_nan());
  };
  if (is_number(low) && is_number(high) && find_kernel(kClamp, dtype) != nullptr) {
    return b.map(kClamp, dtype, {x, low, high});
  }
  if (kFloats.contains(dtype)) return b.map(kClampOrNan, dtype, {x, low, high});
  return b.map(kMinimum, dtype, {b.map(kMaximum, dtype, {x, low}), high});
}

Results sign(Builder& b, const Arguments& args) {
  const DType dtype = promote(b, args.operands());
  if (kFloats.contains(dtype)) return lower_elementwise(b, args);
  const Term input = args.operand("input");
  return {kSigned.contains(dtype) ? clamped(b, dtype, input, -1, 1)
                                  : b.map(kMinimum, dtype, {input, 1})};
}

Results relu(Builder& b, const Arguments& args) {
  const DType dtype = promote(b, args.operands());
  if (kFloats.contains(dtype)) return lower_elementwise(b, args);
  return {b.map(kMaximum, dtype, {args.operand("input"), 0})};
}

Results clamp(Builder& b, const Arguments& args) {
  const DType dtype = promote(b, args.operands());
  const std::vector<Term> operands = args.operands();
  if (operands.size() == 1) {
    fail(Status::kInvalidArgument, "'min' and 'max' are missing; expected at least one");
  }
  if (operands.size() == 2) return {b.map(args.has("min") ? kMaximum : kMinimum, dtype, operands)};
  return {clamped(b, dtype, operands[0], operands[1], operands[2])};
}

double largest_finite(DType dtype) {
  if (dtype == DType::kFloat16) return 0x1.FFCp15;
  if (dtype == DType::kBFloat16) return 0x1.FEp127;
  return dtype == DType::kFloat32 ? FLT_MAX : DBL_MAX;
}

Results nan_to_num(Builder& b, const Arguments& args) {
  const DType dtype = promote(b, args.operands());
  if (kIntegral.contains(dtype)) return {args.input()};
  const auto option = [&](const char* name, double fallback) {
    const double value = args.has(name) ? args.real(name) : fallback;
    return Scalar(value, kComplexes.contains(dtype) ? value : 0);
  };
  const double largest = largest_finite(real_of(dtype));
  return {b.map(kNanToNum, dtype,
                {args.operand("input"), option("nan", 0), option("posinf", largest),
                 option("neginf", -largest)})};
}

constexpr DTypeSet kNumbers = kAllDTypes - kBools;
constexpr uint16_t kScaling = kElementwise | kWideScalars;
constexpr const char* kWithAlpha = "input: Tensor, other: Tensor, *, alpha: Scalar = 1 -> Tensor";

// The bounds of mul, abs, reciprocal and sqrt are for complex dtypes: real ones round correctly.
constexpr Operator kOperators[] = {
    elementwise("add", kWithAlpha, kAdd, "input + alpha * other.", {.lower = add_or_sub}),
    elementwise("sub", kWithAlpha, kSub, "input - alpha * other.",
                {.dtypes = kNumbers, .lower = add_or_sub}),
    binary("mul", kMul, "input * other.", {.max_ulp = 2, .traits = kScaling}),
    elementwise("addcmul",
                "input: Tensor, tensor1: Tensor, tensor2: Tensor, *, value: Scalar = 1 -> Tensor",
                kMul, "input + value * tensor1 * tensor2.",
                {.dtypes = kNumbers, .max_ulp = 4, .lower = addcmul}),
    elementwise("lerp", "input: Tensor, end: Tensor, weight: Tensor -> Tensor", kLerp,
                "input + weight * (end - input), exact at weights of 0 and 1.",
                {.dtypes = kInexact, .max_ulp = 4, .traits = kScaling}),
    unary("neg", kNeg, "-input.", {.dtypes = kNumbers}),
    unary("abs", kAbs, "The absolute value, or the modulus of a complex number.",
          {.dtypes = kNumbers, .max_ulp = 2, .lower = lower_or_keep}),
    unary("sign", kSign, "-1, 0 or 1 by the sign of the input, and 0 for NaN.",
          {.dtypes = kReals, .lower = sign}),
    binary("copysign", kCopysign, "The magnitude of input with the sign of other.",
           {.dtypes = kReals, .rule = Rule::kAtLeastFloat}),
    unary("square", kMul, "input * input.", {.max_ulp = 2, .lower = square}),
    unary("reciprocal", kDiv, "1 / input.",
          {.rule = Rule::kAtLeastFloat, .max_ulp = 4, .lower = reciprocal}),
    unary("sqrt", kSqrt, "The square root.", {.rule = Rule::kAtLeastFloat, .max_ulp = 2}),
    unary("rsqrt", kSqrt, "1 / sqrt(input).",
          {.rule = Rule::kAtLeastFloat, .max_ulp = 4, .lower = rsqrt}),
    binary("maximum", kMaximum, "The larger of two values, or NaN if either is.",
           {.dtypes = kReals}),
    binary("minimum", kMinimum, "The smaller of two values, or NaN if either is.",
           {.dtypes = kReals}),
    unary("relu", kRelu, "The input where it is not negative, and otherwise 0.",
          {.dtypes = kReals - kBools, .lower = relu}),
    elementwise("clamp", "input: Tensor, *, min?: Tensor, max?: Tensor -> Tensor", kMaximum,
                "The input, raised to min and then lowered to max.",
                {.dtypes = kReals - kBools, .lower = clamp}),
    elementwise(
        "nanToNum", "input: Tensor, *, nan: Float = 0, posinf?: Float, neginf?: Float -> Tensor",
        kNanToNum, "Replaces NaN and infinities, by default with 0 and the dtype's finite limits.",
        {.lower = nan_to_num}),
};

}  // namespace

constinit const Family kArithmetic = kOperators;

}  // namespace oplane::families
