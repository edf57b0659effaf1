#include "kernels/elementwise.h"
#include "ops/family.h"

namespace oplane::families {
namespace {

constexpr Operator kOperators[] = {
    binary("bitwiseOr", kernels::kBitwiseOr, "The bitwise OR of integers or booleans.",
           {.dtypes = kIntegral}),
};

}  // namespace

constinit const Family kBitwise = kOperators;

}  // namespace oplane::families
