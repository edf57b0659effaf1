#include "kernels/primitives.h"

#include <numbers>

#include "ops/elementwise/lowerings.h"

namespace oplane::ops {

Results polar(Builder& b, const Arguments& args) {
  const Term radius = args.operand("abs");
  const Term angle = args.operand("angle");
  const Term& decider = radius.view != nullptr ? radius : angle;
  const DType part = decider.view != nullptr ? decider.dtype() : conventions.default_float;
  b.accept(decider.name, part);
  if (angle.view != nullptr) require_dtype(angle, {part});

  const DType wide = compute_type_of(part);  // Halves are rounded once, at the end.
  const auto project = [&](const Primitive& axis) {
    return b.map(kernels::kMul, wide, {radius, b.map(axis, wide, {angle})});
  };
  const View z = b.map(kernels::kComplex, wide, {project(kernels::kCos), project(kernels::kSin)});
  return {b.cast(z, complex_of(part))};
}

Results deg2rad(Builder& b, const Arguments& args) {
  const DType dtype = promote(b, args.operands());
  return result_in(dtype, operand(b, args, "input", dtype) * (std::numbers::pi / 180));
}

Results rad2deg(Builder& b, const Arguments& args) {
  const DType dtype = promote(b, args.operands());
  return result_in(dtype, operand(b, args, "input", dtype) * (180 / std::numbers::pi));
}

}  // namespace oplane::ops
