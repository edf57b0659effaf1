#include "kernels/primitives.h"

#include "ops/family.h"

namespace oplane::families {
namespace {

constexpr Operator kOperators[] = {
    binary("bitwiseAnd", kernels::kBitwiseAnd, "The bitwise AND of integers or booleans.",
           {.dtypes = kIntegral}),
    binary("bitwiseOr", kernels::kBitwiseOr, "The bitwise OR of integers or booleans.",
           {.dtypes = kIntegral}),
    binary("bitwiseXor", kernels::kBitwiseXor, "The bitwise XOR of integers or booleans.",
           {.dtypes = kIntegral}),
    unary("bitwiseNot", kernels::kBitwiseNot, "The bitwise NOT of integers or booleans.",
          {.dtypes = kIntegral}),
    binary("bitwiseLeftShift", kernels::kLeftShift,
           "input << other. A count out of range shifts every bit out.", {.dtypes = kIntegers}),
    binary("bitwiseRightShift", kernels::kRightShift,
           "input >> other, keeping the sign. A count out of range shifts every bit out.",
           {.dtypes = kIntegers}),
};

}  // namespace

constinit const Family kBitwise = kOperators;

}  // namespace oplane::families
