#include "ops/elementwise/arithmetic.h"

#include <cfloat>

#include "kernels/primitives.h"
#include "lowering/kernel_lookup.h"
#include "ops/elementwise/lowerings.h"

namespace oplane::ops {

using namespace kernels;

namespace {

// Rounded to `dtype` and then widened, so that a chain of steps on halves rounds only at its end.
View widened(Builder& b, const Term& term, DType dtype) {
  return b.widen(b.cast(term, term.view != nullptr ? dtype : compute_type_of(dtype)));
}

double largest_finite(DType dtype) {
  if (dtype == DType::kFloat16) return 0x1.FFCp15;
  if (dtype == DType::kBFloat16) return 0x1.FEp127;
  return dtype == DType::kFloat32 ? FLT_MAX : DBL_MAX;
}

}  // namespace

Term coefficient(const Arguments& args, const char* name, DType dtype) {
  const Term term = args.operand(name);
  if (category_of(term.dtype()) > std::max(category_of(dtype), Category::kInteger)) {
    fail(Status::kUnsupportedDType, "'{}' is {}; expected {} for a {} result", name,
         term.scalar().to_string(), kIntegral.contains(dtype) ? "an integer" : "a real number",
         dtype);
  }
  return term;
}

Results add_or_sub(Builder& b, const Arguments& args) {
  const DType dtype = promote(b, args.operands());
  const Term alpha = coefficient(args, "alpha", dtype);
  if (alpha.scalar().equals(1)) return lower_elementwise(b, args);
  const View input = widened(b, args.operand("input"), dtype);
  const View other = widened(b, args.operand("other"), dtype);
  if (kFloats.contains(dtype)) {
    const double sign = b.op().primitive == &kernels::kSub ? -1 : 1;
    const double factor = sign * alpha.scalar().real();
    return {b.cast(b.map(kAddProduct, other.dtype, {input, other, factor}), dtype)};
  }
  const View scaled = b.map(kMul, other.dtype, {other, alpha});
  return {b.cast(b.map(*b.op().primitive, {input, scaled}), dtype)};
}

Results addcmul(Builder& b, const Arguments& args) {
  const DType dtype = promote(b, args.operands());
  const Term value = coefficient(args, "value", dtype);
  const View input = widened(b, args.operand("input"), dtype);
  View first = widened(b, args.operand("tensor1"), dtype);
  const View second = widened(b, args.operand("tensor2"), dtype);
  const bool is_scaled = !value.scalar().equals(1);
  if (kFloats.contains(dtype)) {
    return {b.cast(is_scaled ? b.map(kAddTripleProduct, input.dtype, {input, first, value, second})
                             : b.map(kAddProduct, input.dtype, {input, first, second}),
                   dtype)};
  }
  if (is_scaled) first = b.map(kMul, first.dtype, {first, value});
  return {b.cast(b.map(kAdd, {input, b.map(kMul, {first, second})}), dtype)};
}

Results addcdiv(Builder& b, const Arguments& args) {
  const DType dtype = promote(b, args.operands());
  const Value input = operand(b, args, "input", dtype);
  const Value dividend = operand(b, args, "tensor1", dtype);
  const Value divisor = operand(b, args, "tensor2", dtype);
  const Term value = coefficient(args, "value", dtype);
  const Value factor(b, b.constant(value, input.dtype));
  const Value ratio = dividend / divisor;
  if (value.scalar().equals(1)) return result_in(dtype, input + ratio);
  if (!kFloats.contains(dtype)) return result_in(dtype, input + ratio * factor);
  // Where the ratio alone is out of range, the factor goes first.
  const Value fits =
      ratio.map(kIsFinite) && ratio.abs() >= (dtype == DType::kFloat64 ? DBL_MIN : FLT_MIN);
  const Value first = (dividend * factor / divisor).unless(fits, ratio);
  return {
      b.cast(b.map(kAddProduct, {input, first, input.constant(1).unless(fits, factor)}), dtype)};
}

Results extreme_number(Builder& b, const Arguments& args) {
  const DType dtype = promote(b, args.operands());
  if (!kFloats.contains(dtype)) return lower_elementwise(b, args);
  return {b.map(b.op().primitive == &kMaximum ? kFmax : kFmin, dtype, args.operands())};
}

Results heaviside(Builder& b, const Arguments& args) {
  const DType dtype = promote(b, args.operands());
  const Value x = operand(b, args, "input", dtype);
  return result_in(dtype,
                   (x > 0).to(x.dtype).unless(x.equals(0), operand(b, args, "values", dtype)));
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

}  // namespace oplane::ops
