#include "kernels/elementwise.h"
#include "ops/family.h"

namespace oplane::families {
namespace {

constexpr Operator kOperators[] = {
    unary("log1p", kernels::kLog1p, "The natural logarithm of 1 + input, accurate near 0.",
          {.rule = Rule::kAtLeastFloat, .max_ulp = 2}),
};

}  // namespace

constinit const Family kExponential = kOperators;

}  // namespace oplane::families
