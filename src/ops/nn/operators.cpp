// The layers of neural networks.
#include "ops/nn/lowerings.h"

namespace oplane::ops {
namespace {

constexpr const char* kAlongDim = "input: Tensor, dim: Int, *, dtype?: DType -> Tensor";
constexpr uint16_t kUsual = kFunction | kMethod | kTakesLate;

constexpr Operator kOperators[] = {
    {.name = "softmax",
     .signature = kAlongDim,
     .summary = "Exponentials, scaled to sum to 1 along a dimension.",
     .dtypes = kFloats,
     .lower = softmax,
     .traits = kUsual | kErrorGrows,
     .max_ulp = 4,
     .rule = Rule::kOwn},
    {.name = "logSoftmax",
     .signature = kAlongDim,
     .summary = "The logarithm of softmax, without its underflow.",
     .dtypes = kFloats,
     .lower = log_softmax,
     .traits = kUsual,
     .max_ulp = 4,
     .rule = Rule::kOwn},
};

}  // namespace

OPLANE_FAMILY(nn, kOperators);

}  // namespace oplane::ops
