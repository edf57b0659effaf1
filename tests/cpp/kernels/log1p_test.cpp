// What accuracy_test.cpp does not cover: exact cases, and complex arguments.
#include <random>

#include "kernels/column.h"
#include "kernels/primitives.h"

namespace oplane::test {
namespace {

void expect_log1p(DType dtype, const std::vector<Number>& arguments,
                  const std::vector<Number>& results) {
  const Column inputs = column_of(dtype, arguments);
  for (const Engine engine : kEngines) {
    const Column got = map(*kernels::kLog1p.find(dtype, dtype), engine, {inputs});
    EXPECT_TRUE(identical(got, column_of(dtype, results), &inputs)) << name_of(engine);
  }
}

TEST(Log1p, FollowsC99AtSpecialValues) {
  for (const DType dtype : {DType::kFloat32, DType::kFloat64}) {
    expect_log1p(dtype,
                 {{0}, {-0.0L}, {-1}, {-1.5L}, {kInfinity}, {-kInfinity}, {kNan}, {0x1p-140L}},
                 {{0}, {-0.0L}, {-kInfinity}, {kNan}, {kInfinity}, {kNan}, {kNan}, {0x1p-140L}});
  }
}

TEST(Log1p, LosesNothingToCancellation) {
  expect_log1p(DType::kFloat32, {{1e-10L}, {1}, {9}}, {{1e-10L}, {0.6931472L}, {2.3025851L}});
  expect_log1p(DType::kComplex128, {{1e-18L, 1e-18L}}, {{1e-18L, 1e-18L}});
}

// |1 + z|^2 - 1, from exact products and a compensated sum.
Wide excess_of_norm(Number z) {
  const Wide re2 = z.re * z.re;
  const Wide im2 = z.im * z.im;
  Wide sum = 0;
  Wide lost = 0;
  for (const Wide term :
       {2 * z.re, im2, re2, std::fma(z.re, z.re, -re2), std::fma(z.im, z.im, -im2)}) {
    const Wide next = sum + term;
    lost += std::abs(sum) >= std::abs(term) ? (sum - next) + term : (term - next) + sum;
    sum = next;
  }
  return sum + lost;
}

Number exact_log1p(Number z) {
  const Wide modulus = std::hypot(1 + z.re, z.im);
  const bool near_one = modulus > 0.5L && modulus < 2;
  return {near_one ? std::log1p(excess_of_norm(z)) / 2 : std::log(modulus),
          std::atan2(z.im, 1 + z.re)};
}

// The usual samples, then points on and around the circle |1 + z| = 1, where the real part cancels.
Column complex_arguments(DType dtype) {
  Column column = samples(dtype);
  std::mt19937 random(3);
  for (int i = 0; i < 2000; ++i) {
    const double angle = std::ldexp(static_cast<int32_t>(random()), -29 - (i % 2) * (i % 31));
    const double radius = std::ldexp(static_cast<double>(random()), -31 - i % 3 * (i % 11));
    column.push({-2 * std::pow(std::sin(angle / 2), 2), std::sin(angle)});
    column.push({radius * std::cos(angle) - 1, radius * std::sin(angle)});
    column.push({std::ldexp(static_cast<int32_t>(random()), -31), angle / 4});
  }
  return column;
}

TEST(Log1p, KeepsEachPartOfAComplexResultWithinTwoUlp) {
  for (const DType dtype : {DType::kComplex64, DType::kComplex128}) {
    const Column inputs = complex_arguments(dtype);
    std::vector<Number> exact = inputs.values();
    for (Number& value : exact) value = exact_log1p(value);
    for (const Engine engine : kEngines) {
      const Column got = map(*kernels::kLog1p.find(dtype, dtype), engine, {inputs});
      EXPECT_TRUE(within(2, got, exact, inputs)) << name_of(engine);
    }
  }
}

}  // namespace
}  // namespace oplane::test
