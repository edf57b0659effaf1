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
    composite("normal",
              "mean: Tensor, std: Tensor, size?: Ints, *, seed?: Tensor, dtype?: DType -> Tensor",
              normal, "Normal random numbers with these means and standard deviations.",
              {.dtypes = kFloats, .rule = Rule::kOwn, .on_ai_core = never_on_ai_core}),
    composite("bernoulli", "input: Tensor, *, seed?: Tensor -> Tensor", bernoulli,
              "1 with each probability, and otherwise 0.",
              {.dtypes = kFloats, .on_ai_core = never_on_ai_core}),
    composite("randperm", "n: Int, *, seed?: Tensor, dtype?: DType -> Tensor", randperm,
              "The integers below n in a random order, int64 by default.",
              {.dtypes = kIntegers | kFloats, .rule = Rule::kOwn, .on_ai_core = never_on_ai_core}),
    composite(
        "multinomial",
        "input: Tensor, numSamples: Int, *, replacement: Bool = false, seed?: Tensor -> Tensor",
        multinomial, "Random int64 positions in each row, as likely as their weights.",
        {.dtypes = kFloats, .on_ai_core = never_on_ai_core}),
};

}  // namespace

OPLANE_FAMILY(random, kOperators);

}  // namespace oplane::ops
