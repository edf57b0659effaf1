#include "kernels/primitives.h"

#include "ops/family.h"

namespace oplane::families {
namespace {

Results gelu(Builder& b, const Arguments& args) {
  const Term input = args.operand("input");
  const bool is_exact = args.choice("approximate") == 0;
  return {b.map(is_exact ? kernels::kGelu : kernels::kGeluTanh, promote(b, {input}), {input})};
}

constexpr Elementwise kAnyReal = {
    .dtypes = kAllDTypes - kComplexes, .rule = Rule::kAtLeastFloat, .max_ulp = 4};

constexpr Operator kOperators[] = {
    unary("erf", kernels::kErf, "The error function.", kAnyReal),
    unary("erfc", kernels::kErfc, "1 - erf(input), accurate for large inputs.", kAnyReal),
    unary("lgamma", kernels::kLgamma, "The natural logarithm of the gamma function's magnitude.",
          kAnyReal),
    elementwise("gelu", "input: Tensor, *, approximate: 'none'|'tanh' = 'none' -> Tensor",
                kernels::kGelu, "input times the standard normal distribution function of input.",
                {.dtypes = kFloats, .max_ulp = 4, .lower = gelu}),
};

}  // namespace

constinit const Family kSpecial = kOperators;

}  // namespace oplane::families
