#include "kernels/primitives.h"

#include "ops/family.h"

namespace oplane::families {
namespace {

constexpr DTypeSet kComplexParts = kFloats - DTypeSet{DType::kBFloat16};

Results polar(Builder& b, const Arguments& args) {
  const Term radius = args.operand("abs");
  const Term angle = args.operand("angle");
  const Term& decider = radius.view != nullptr ? radius : angle;
  const DType part = decider.view != nullptr ? decider.dtype() : DType::kFloat32;
  b.accept(decider.name, part);
  if (angle.view != nullptr) require_dtype(angle, {part});

  const DType wide = compute_type_of(part);  // Halves are rounded once, at the end.
  const auto project = [&](const Primitive& axis) {
    return b.map(kernels::kMul, wide, {radius, b.map(axis, wide, {angle})});
  };
  const View z = b.map(kernels::kComplex, wide, {project(kernels::kCos), project(kernels::kSin)});
  return {b.cast(z, complex_of(part))};
}

constexpr Elementwise kAnyNumber = {.rule = Rule::kAtLeastFloat, .max_ulp = 4};

constexpr Operator kOperators[] = {
    unary("sin", kernels::kSin, "The sine of an angle in radians.", kAnyNumber),
    unary("cos", kernels::kCos, "The cosine of an angle in radians.", kAnyNumber),
    unary("tan", kernels::kTan, "The tangent of an angle in radians.", kAnyNumber),
    unary("asin", kernels::kAsin, "The inverse sine, in radians.", kAnyNumber),
    unary("acos", kernels::kAcos, "The inverse cosine, in radians.", kAnyNumber),
    unary("atan", kernels::kAtan, "The inverse tangent, in radians.", kAnyNumber),
    binary("atan2", kernels::kAtan2, "The angle of the point (other, input), from -pi to pi.",
           {.dtypes = kAllDTypes - kComplexes, .rule = Rule::kAtLeastFloat, .max_ulp = 4}),
    binary("hypot", kernels::kHypot, "sqrt(input^2 + other^2), without overflow or underflow.",
           {.dtypes = kFloats, .max_ulp = 2}),
    unary("angle", kernels::kAngle, "The phase of a number, from -pi to pi.",
          {.rule = Rule::kAtLeastFloat, .max_ulp = 4, .traits = kFunction | kMethod | kTakesLate}),
    elementwise(
        "polar", "abs: Tensor, angle: Tensor -> Tensor", kernels::kSin,
        "Complex numbers from magnitudes and phases of one dtype.",
        {.dtypes = kComplexParts, .max_ulp = 4, .traits = kFunction | kTakesLate, .lower = polar}),
};

}  // namespace

constinit const Family kTrigonometric = kOperators;

}  // namespace oplane::families
