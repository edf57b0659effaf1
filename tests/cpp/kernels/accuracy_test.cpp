// The functions of support/real_functions.h against the C library in a wider type.
#include <random>

#include "kernels/column.h"
#include "support/real_functions.h"

namespace oplane::test {

void PrintTo(const RealFunction& function, std::ostream* stream) { *stream << function.name; }

namespace {

// The usual samples, and many more of the magnitudes where argument reductions do their work.
Column arguments(DType dtype) {
  Column column = samples(dtype);
  std::mt19937_64 random(2);
  for (int i = 0; i < 20000; ++i) {
    column.push({std::ldexp(static_cast<Wide>(static_cast<int64_t>(random())), i % 10 - 66)});
  }
  return column;
}

// Emscripten computes several long double functions in double.
bool has_wide_library() {
  const volatile long double one = 1;
  const long double e = std::exp(one);
  return e != static_cast<double>(e);
}

using EveryRealFunction = testing::TestWithParam<RealFunction>;

TEST_P(EveryRealFunction, KeepsItsBoundInSingleAndDoublePrecision) {
  const RealFunction& function = GetParam();
  for (const DType dtype : {DType::kFloat32, DType::kFloat64}) {
    if (dtype == DType::kFloat64 && function.needs_wide_library && !has_wide_library()) {
      GTEST_SKIP() << "float64 has no reference here; the native run and the fixtures hold it";
    }
    const Column inputs = arguments(dtype);
    std::vector<Number> exact = inputs.values();
    for (Number& value : exact) value.re = function.in_long_double(value.re);
    for (const Engine engine : kEngines) {
      const Column got = map(kernel_for(*function.kernels, dtype), engine, {inputs});
      EXPECT_TRUE(within(function.max_ulp, got, exact, inputs)) << name_of(engine);
    }
  }
}

TEST_P(EveryRealFunction, IsWithinOneUlpOfEveryHalf) {
  const RealFunction& function = GetParam();
  const MapKernel& kernel = kernel_for(*function.kernels, DType::kFloat32);
  for (const DType half : {DType::kFloat16, DType::kBFloat16}) {
    const Column inputs = every_value(half);
    std::vector<Number> exact = inputs.values();
    for (Number& value : exact) value.re = function.in_double(static_cast<double>(value.re));
    for (const Engine engine : kEngines) {
      const Column single = map(kernel, engine, {cast(inputs, DType::kFloat32, engine)});
      EXPECT_TRUE(within(1, cast(single, half, engine), exact, inputs)) << name_of(engine);
    }
  }
}

INSTANTIATE_TEST_SUITE_P(, EveryRealFunction, testing::ValuesIn(kRealFunctions),
                         testing::PrintToStringParamName());

}  // namespace
}  // namespace oplane::test
