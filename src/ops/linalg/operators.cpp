// Linear algebra.
#include "kernels/linalg/matmul.h"
#include "ops/linalg/lowerings.h"
#include "ops/linalg/matmul.h"

namespace oplane::ops {
namespace {

bool multiplies_on_ai_core(DType dtype) {
  return kernels::has_vector_matmul(accumulator_of(dtype));
}

constexpr DTypeSet kNumbers = kAllDTypes - kBools;
constexpr uint16_t kUsual = kFunction | kMethod | kTakesLate;
constexpr const char* kOfTwo = "input: Tensor, other: Tensor -> Tensor";

constexpr Operator kOperators[] = {
    {.name = "matmul",
     .signature = kOfTwo,
     .summary = "The matrix product. Batch dimensions broadcast; either side may be a vector.",
     .dtypes = kNumbers,
     .lower = matmul,
     .traits = kUsual,
     .max_ulp = 4,
     .on_ai_core = multiplies_on_ai_core},
    {.name = "dot",
     .signature = kOfTwo,
     .summary = "The sum of the products of two vectors' elements, with no conjugation.",
     .dtypes = kNumbers,
     .lower = dot,
     .traits = kUsual,
     .max_ulp = 4,
     .on_ai_core = multiplies_on_ai_core},
};

}  // namespace

OPLANE_FAMILY(linalg, kOperators);

}  // namespace oplane::ops
