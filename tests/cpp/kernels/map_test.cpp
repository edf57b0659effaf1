// What holds for every kernel of every primitive.
#include <bit>

#include "kernels/map_contract.h"
#include "support/stated_bound.h"

namespace oplane::test {
namespace {

// Their operators state a bound for a complex or a composite form. The kernels themselves take the
// same correctly rounded steps on both engines.
constexpr const Primitive* kSameBitsDespiteBound[] = {
    &kernels::kAbs, &kernels::kDiv, &kernels::kLerp, &kernels::kMul, &kernels::kSqrt};

constexpr double kMostUlpBetweenEngines = 4;

// Zero asks for the same bits.
double ulp_between_engines(const Primitive& primitive) {
  if (std::ranges::count(kSameBitsDespiteBound, &primitive) > 0) return 0;
  // They may err in opposite directions.
  return std::min(2 * stated_bound(primitive), kMostUlpBetweenEngines);
}

// Positions, and then the words of a start and of a step, which are the same for every element.
std::vector<Column> ramp_inputs() {
  std::vector<Column> inputs = {samples(DType::kInt32)};
  for (const double value : {-2.7, 0.1}) {
    for (const int shift : {0, 32}) {
      Column words{DType::kInt32};
      while (words.size() < inputs[0].size()) {
        words.push_bits(std::bit_cast<uint64_t>(value) >> shift);
      }
      inputs.push_back(words);
    }
  }
  return inputs;
}

std::vector<Column> inputs_for(const Primitive& primitive, const MapKernel& kernel) {
  if (&primitive == &kernels::kRamp) return ramp_inputs();
  const size_t count = samples(kernel.compute).size();
  std::vector<Column> inputs;
  for (uint32_t i = 0; i < kernel.arity; ++i) {
    const bool is_condition = i == 0 && kernel.first_is_condition;
    inputs.push_back(samples(is_condition ? DType::kBool : kernel.compute, i).slice(0, count));
  }
  return inputs;
}

std::string describe(const MapKernel& kernel) {
  return std::string(name_of(kernel.compute)) + " to " + name_of(kernel.result);
}

using EveryMapKernel = testing::TestWithParam<const Primitive*>;

TEST_P(EveryMapKernel, KeepsTheContract) {
  const Primitive& primitive = *GetParam();
  for (const MapKernel& kernel : primitive.kernels) {
    SCOPED_TRACE(describe(kernel));
    expect_map_contract(kernel, inputs_for(primitive, kernel));
  }
}

TEST_P(EveryMapKernel, AgreesBetweenEngines) {
  const Primitive& primitive = *GetParam();
  if (&primitive == &kernels::kLogAddExp) {
    GTEST_SKIP() << "it can cancel, so the fixtures hold it to a bound relative to its inputs";
  }
  const double allowed = ulp_between_engines(primitive);
  for (const MapKernel& kernel : primitive.kernels) {
    SCOPED_TRACE(describe(kernel));
    const std::vector<Column> inputs = inputs_for(primitive, kernel);
    const Column core = map(kernel, Engine::kAiCore, inputs);
    const Column cpu = map(kernel, Engine::kAiCpu, inputs);
    if (allowed == 0 || !kInexact.contains(kernel.result)) {
      EXPECT_TRUE(identical(core, cpu, &inputs[0]));
    } else {
      EXPECT_TRUE(within(allowed, core, cpu.values(), inputs[0]));
    }
  }
}

INSTANTIATE_TEST_SUITE_P(, EveryMapKernel, testing::ValuesIn(kernels::kEveryPrimitive),
                         [](const auto& each) { return std::string(each.param->name); });

TEST(BitwiseOr, JoinsBitsOfIntegersAndTruthsOfBools) {
  for (const MapKernel& kernel : kernels::kBitwiseOr.kernels) {
    const Column a = samples(kernel.compute, 0);
    const Column b = samples(kernel.compute, 1);
    Column expected = a;
    for (size_t i = 0; i < a.bytes.size(); ++i) {
      const std::byte either = a.bytes[i] | b.bytes[i];
      expected.bytes[i] = a.dtype == DType::kBool ? std::byte{either != std::byte{0}} : either;
    }
    EXPECT_TRUE(identical(map(kernel, Engine::kAiCore, {a, b}), expected));
  }
}

TEST(Complex, InterleavesWithoutChangingABit) {
  for (const MapKernel& kernel : kernels::kComplex.kernels) {
    const Column re = samples(kernel.compute, 0);
    const Column im = samples(kernel.compute, 1);
    Column parts{kernel.compute};
    for (size_t i = 0; i < re.size(); ++i) {
      parts.push_from(re, i);
      parts.push_from(im, i);
    }
    EXPECT_EQ(kernel.result, complex_of(kernel.compute));
    for (const Engine engine : kEngines) {
      EXPECT_TRUE(map(kernel, engine, {re, im}).bytes == parts.bytes) << name_of(kernel.compute);
    }
  }
}

}  // namespace
}  // namespace oplane::test
