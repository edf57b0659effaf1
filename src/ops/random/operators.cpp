// Seeded random numbers.
#include "kernels/primitives.h"
#include "ops/random/lowerings.h"

namespace oplane::ops {
namespace {

// Every dtype is drawn by a kernel on uint64.
template <const Primitive& kPrimitive>
bool draws_on_ai_core(DType /*dtype*/) {
  return maps_on_ai_core<kPrimitive>(DType::kUInt64);
}

constexpr const char* kOfShape = "shape: Ints, *, seed?: Tensor, dtype?: DType -> Tensor";

constexpr Operator kOperators[] = {
    {.name = "rand",
     .signature = kOfShape,
     .summary = "Uniform random numbers in [0, 1), float32 by default.",
     .dtypes = kInexact,
     .lower = rand,
     .traits = kFunction,
     .on_ai_core = draws_on_ai_core<kernels::kRandomFloat>,
     .rule = Rule::kOwn},
    {.name = "randn",
     .signature = kOfShape,
     .summary = "Normal random numbers of mean 0 and variance 1, float32 by default.",
     .dtypes = kInexact,
     .lower = randn,
     .traits = kFunction,
     .on_ai_core = draws_on_ai_core<kernels::kRandomFloat>,
     .rule = Rule::kOwn},
    {.name = "randint",
     .signature =
         "low: Scalar = 0, high: Scalar, shape: Ints, *, seed?: Tensor, dtype?: DType -> Tensor",
     .summary = "Uniform random integers in [low, high), int64 by default.",
     .dtypes = kReals,
     .lower = randint,
     .traits = kFunction,
     .on_ai_core = draws_on_ai_core<kernels::kRandomInteger>,
     .rule = Rule::kOwn},
};

}  // namespace

OPLANE_FAMILY(random, kOperators);

}  // namespace oplane::ops
