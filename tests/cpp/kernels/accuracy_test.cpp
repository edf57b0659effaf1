// Every inexact function of one real argument, against a reference in a wider type.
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

std::vector<Number> in_double(const RealFunction& function, const Column& inputs) {
  std::vector<double> values;
  for (const Number& input : inputs.values()) values.push_back(static_cast<double>(input.re));
  std::vector<Number> results;
  for (const double result : function.in_double(values)) results.push_back({result});
  return results;
}

std::vector<Number> in_long_double(const LibraryFunction& function, const Column& inputs) {
  std::vector<Number> values = inputs.values();
  for (Number& value : values) value.re = function.in_long_double(value.re);
  return values;
}

void expect_bound(const RealFunction& function, const MapKernel& kernel) {
  const Column inputs = arguments(kernel.compute);
  const std::vector<Number> exact = function.library != nullptr
                                        ? in_long_double(*function.library, inputs)
                                        : in_double(function, inputs);
  for (const Engine engine : kEngines) {
    const Column got = map(kernel, engine, {inputs});
    EXPECT_TRUE(within(function.max_ulp, got, exact, inputs)) << name_of(engine);
  }
}

using EveryRealFunction = testing::TestWithParam<RealFunction>;

TEST_P(EveryRealFunction, KeepsItsBoundInSinglePrecision) {
  expect_bound(GetParam(), *GetParam().float32);
}

TEST_P(EveryRealFunction, KeepsItsBoundInDoublePrecision) {
  const LibraryFunction* library = GetParam().library;
  if (library == nullptr || (library->needs_wide_library && !has_wide_library())) {
    GTEST_SKIP() << "float64 has no reference here; the fixtures hold it";
  }
  expect_bound(GetParam(), *GetParam().float64);
}

TEST_P(EveryRealFunction, IsWithinOneUlpOfEveryHalf) {
  const RealFunction& function = GetParam();
  for (const DType half : {DType::kFloat16, DType::kBFloat16}) {
    const Column inputs = every_value(half);
    const std::vector<Number> exact = in_double(function, inputs);
    for (const Engine engine : kEngines) {
      const Column single = map(*function.float32, engine, {cast(inputs, DType::kFloat32, engine)});
      EXPECT_TRUE(within(1, cast(single, half, engine), exact, inputs)) << name_of(engine);
    }
  }
}

INSTANTIATE_TEST_SUITE_P(, EveryRealFunction, testing::ValuesIn(real_functions()),
                         testing::PrintToStringParamName());

// A renamed primitive, or a record that lost its bound, would otherwise go unnoticed.
TEST(CLibrary, HasNoReferenceThatGoesUnused) {
  const std::vector<RealFunction> functions = real_functions();
  for (const LibraryFunction& reference : kLibraryFunctions) {
    EXPECT_EQ(std::ranges::count(functions, &reference, &RealFunction::library), 1)
        << reference.name;
  }
}

}  // namespace
}  // namespace oplane::test
