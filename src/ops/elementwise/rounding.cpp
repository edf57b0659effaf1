#include <cfloat>
#include <cstdlib>

#include "kernels/primitives.h"
#include "ops/elementwise/lowerings.h"

namespace oplane::ops {

using namespace kernels;

namespace {

// Exact up to 10^22.
double power_of_ten(int64_t exponent) {
  double power = 1;
  while (exponent-- > 0) power *= 10;
  return power;
}

}  // namespace

Results round(Builder& b, const Arguments& args) {
  const DType dtype = promote(b, args.operands());
  const int64_t decimals = args.integer("decimals", -DBL_MAX_10_EXP, DBL_MAX_10_EXP);
  if (decimals < 0) require_dtype(args.operand("input"), kFloats);
  if (decimals == 0 || kIntegers.contains(dtype)) return lower_or_keep(b, args);

  const double power = power_of_ten(std::abs(decimals));
  const View input =
      b.cast(args.input(), power > FLT_MAX ? DType::kFloat64 : compute_type_of(dtype));
  const View scaled = b.map(decimals > 0 ? kMul : kDiv, {input, power});
  const View rounded = b.map(decimals > 0 ? kDiv : kMul, {b.map(kRound, {scaled}), power});
  // A number too large to scale has no digits to drop.
  return {b.cast(b.map(kWhere, input.dtype, {b.map(kIsInf, {scaled}), input, rounded}), dtype)};
}

}  // namespace oplane::ops
