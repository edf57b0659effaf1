// What holds for every map kernel. A line in kOperators covers all of an operator's dtypes.
#include <cmath>

#include "kernels/map_contract.h"
#include "kernels/primitives.h"

namespace oplane::test {
namespace {

struct Operator {
  const char* name;
  const Primitive* kernels;
  size_t arity;
  double ulp_between_engines = 0;  // Zero asks for the same bits.
  bool first_is_condition = false;
};

constexpr Operator kOperators[] = {
    {"log1p", &kernels::kLog1p, 1, 4},
    {"exp", &kernels::kExp, 1, 4},
    {"exp2", &kernels::kExp2, 1, 4},
    {"expm1", &kernels::kExpm1, 1, 4},
    {"log", &kernels::kLog, 1, 4},
    {"log2", &kernels::kLog2, 1, 4},
    {"log10", &kernels::kLog10, 1, 4},
    {"sinh", &kernels::kSinh, 1, 4},
    {"cosh", &kernels::kCosh, 1, 4},
    {"tanh", &kernels::kTanh, 1, 4},
    {"asinh", &kernels::kAsinh, 1, 4},
    {"acosh", &kernels::kAcosh, 1, 4},
    {"atanh", &kernels::kAtanh, 1, 4},
    {"sigmoid", &kernels::kSigmoid, 1, 4},
    {"silu", &kernels::kSilu, 1, 4},
    // It can cancel, so the fixtures hold it to a bound relative to its inputs.
    {"logaddexp", &kernels::kLogAddExp, 2, HUGE_VAL},
    {"pow", &kernels::kPow, 2, 4},
    {"bitwise_or", &kernels::kBitwiseOr, 2},
    {"complex", &kernels::kComplex, 2},
    {"neg", &kernels::kNeg, 1},
    {"abs", &kernels::kAbs, 1},
    {"sqrt", &kernels::kSqrt, 1},
    {"round", &kernels::kRound, 1},
    {"sign", &kernels::kSign, 1},
    {"relu", &kernels::kRelu, 1},
    {"conj", &kernels::kConj, 1},
    {"signbit", &kernels::kSignbit, 1},
    {"bitwise_not", &kernels::kBitwiseNot, 1},
    {"add", &kernels::kAdd, 2},
    {"sub", &kernels::kSub, 2},
    {"mul", &kernels::kMul, 2},
    {"div", &kernels::kDiv, 2},
    {"maximum", &kernels::kMaximum, 2},
    {"minimum", &kernels::kMinimum, 2},
    {"trunc_divide", &kernels::kTruncDivide, 2},
    {"floor_divide", &kernels::kFloorDivide, 2},
    {"fmod", &kernels::kFmod, 2},
    {"remainder", &kernels::kRemainder, 2},
    {"eq", &kernels::kEq, 2},
    {"lt", &kernels::kLt, 2},
    {"left_shift", &kernels::kLeftShift, 2},
    {"right_shift", &kernels::kRightShift, 2},
    {"lerp", &kernels::kLerp, 3},
    {"nan_to_num", &kernels::kNanToNum, 4},
    {"where", &kernels::kWhere, 3, 0, true},
    {"sin", &kernels::kSin, 1, 4},
    {"cos", &kernels::kCos, 1, 4},
    {"tan", &kernels::kTan, 1, 4},
    {"asin", &kernels::kAsin, 1, 4},
    {"acos", &kernels::kAcos, 1, 4},
    {"atan", &kernels::kAtan, 1, 4},
    {"atan2", &kernels::kAtan2, 2, 4},
    {"hypot", &kernels::kHypot, 2, 4},
    {"angle", &kernels::kAngle, 1, 4},
    {"erf", &kernels::kErf, 1, 4},
    {"erfc", &kernels::kErfc, 1, 4},
    {"lgamma", &kernels::kLgamma, 1, 4},
    {"gelu", &kernels::kGelu, 1, 4},
    {"gelu_tanh", &kernels::kGeluTanh, 1, 4},
};

void PrintTo(const Operator& op, std::ostream* stream) { *stream << op.name; }

std::vector<Column> inputs_for(const Operator& op, DType compute) {
  const size_t count = samples(compute).size();
  std::vector<Column> inputs;
  for (uint32_t i = 0; i < op.arity; ++i) {
    const bool is_condition = i == 0 && op.first_is_condition;
    inputs.push_back(samples(is_condition ? DType::kBool : compute, i).slice(0, count));
  }
  return inputs;
}

using EveryMapKernel = testing::TestWithParam<Operator>;

TEST_P(EveryMapKernel, KeepsTheContract) {
  for (const MapKernel& kernel : GetParam().kernels->kernels) {
    SCOPED_TRACE(name_of(kernel.compute));
    expect_map_contract(kernel, inputs_for(GetParam(), kernel.compute));
  }
}

TEST_P(EveryMapKernel, AgreesBetweenEngines) {
  const Operator& op = GetParam();
  for (const MapKernel& kernel : op.kernels->kernels) {
    const std::vector<Column> inputs = inputs_for(op, kernel.compute);
    const Column core = map(kernel, Engine::kAiCore, inputs);
    const Column cpu = map(kernel, Engine::kAiCpu, inputs);
    if (op.ulp_between_engines == 0 || !kInexact.contains(kernel.result)) {
      EXPECT_TRUE(identical(core, cpu, &inputs[0]));
    } else {
      EXPECT_TRUE(within(op.ulp_between_engines, core, cpu.values(), inputs[0]));
    }
  }
}

INSTANTIATE_TEST_SUITE_P(, EveryMapKernel, testing::ValuesIn(kOperators),
                         testing::PrintToStringParamName());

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
