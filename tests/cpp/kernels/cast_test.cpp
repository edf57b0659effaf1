#include "kernels/elementwise/cast.h"

#include <cmath>
#include <set>

#include "kernels/map_contract.h"

namespace oplane::test {
namespace {

Column reference_cast(const std::vector<Number>& values, DType from, DType to) {
  if (!kIntegral.contains(from) || !kIntegers.contains(to)) return column_of(to, values);
  Column wrapped{to};
  for (const Number& value : values) {
    wrapped.push_bits(static_cast<uint64_t>(value.re < 0 ? value.re + 0x1p64L : value.re));
  }
  return wrapped;
}

void expect_cast(const Column& inputs, const Column& expected) {
  for (const Engine engine : kEngines) {
    EXPECT_TRUE(identical(cast(inputs, expected.dtype, engine), expected, &inputs))
        << "from " << name_of(inputs.dtype) << " on the " << name_of(engine);
  }
}

// The reference has no source but the formats' definition, so it is pinned to known encodings.
TEST(CastReference, MatchesKnownEncodings) {
  const auto encodes = [](DType dtype, Wide value, uint64_t bits) {
    Column known{dtype};
    known.push_bits(bits);
    return column_of(dtype, {{value}}).bytes == known.bytes &&
           column_of(dtype, known.values()).bytes == known.bytes;
  };
  EXPECT_TRUE(encodes(DType::kFloat16, 1, 0x3C00));
  EXPECT_TRUE(encodes(DType::kFloat16, -65519, 0xFBFF));
  EXPECT_TRUE(encodes(DType::kFloat16, 65520, 0x7C00));
  EXPECT_TRUE(encodes(DType::kFloat16, 0x1p-24L, 0x0001));
  EXPECT_TRUE(encodes(DType::kFloat16, 1 + 0x1p-11L + 0x1p-30L, 0x3C01));
  EXPECT_TRUE(encodes(DType::kBFloat16, 3.14159L, 0x4049));
  EXPECT_TRUE(encodes(DType::kFloat32, 0.1L, 0x3DCCCCCD));
  EXPECT_TRUE(encodes(DType::kFloat64, -0.1L, 0xBFB999999999999A));
  EXPECT_TRUE(encodes(DType::kInt8, -300, 0x80));
  EXPECT_TRUE(encodes(DType::kUInt64, 1e30L, ~uint64_t{0}));
}

TEST(Cast, EveryPairMatchesTheReference) {
  for (const DType from : kEveryDType) {
    const Column inputs = samples(from);
    const std::vector<Number> values = inputs.values();
    for (const DType to : kEveryDType) {
      if (to != from) expect_cast(inputs, reference_cast(values, from, to));
    }
  }
}

TEST(Cast, EveryHopKeepsTheContract) {
  std::set<MapFunction> seen;
  for (const DType from : kEveryDType) {
    const Column inputs = samples(from);
    for (const DType to : kEveryDType) {
      if (to == from) continue;
      const MapKernel& hop = *kernels::cast_towards(from, to).kernel;
      ASSERT_EQ(hop.compute, from);
      if (!seen.insert(hop.ai_cpu).second) continue;
      SCOPED_TRACE(testing::Message() << name_of(from) << " towards " << name_of(to));
      expect_map_contract(hop, {inputs});
    }
  }
}

TEST(Cast, WidensEveryHalfExactly) {
  for (const DType half : {DType::kFloat16, DType::kBFloat16}) {
    const Column inputs = every_value(half);
    expect_cast(inputs, column_of(DType::kFloat32, inputs.values()));
  }
}

// The midpoint of every two neighbouring halves, and the nearest value of T on either side of it.
template <class T>
void expect_rounding_at_every_tie(DType from, DType half) {
  const Column halves = every_value(half);
  std::vector<T> inputs;
  Column expected{half};
  for (size_t low = 0; std::isfinite(halves[low + 1].re); ++low) {
    const size_t sign = low % 3 == 0 ? 0x8000 : 0;
    const auto tie = static_cast<T>((halves[sign + low].re + halves[sign + low + 1].re) / 2);
    inputs.insert(inputs.end(), {std::nextafter(tie, T{0}), tie, std::nextafter(tie, 2 * tie)});
    for (const size_t bits : {low, low + low % 2, low + 1}) expected.push_bits(sign + bits);
  }
  const auto bytes = std::as_bytes(std::span(inputs));
  expect_cast({from, Bytes(bytes.data(), bytes.data() + bytes.size())}, expected);
}

TEST(Cast, RoundsToHalvesOnceAtEveryTie) {
  for (const DType half : {DType::kFloat16, DType::kBFloat16}) {
    expect_rounding_at_every_tie<float>(DType::kFloat32, half);
    expect_rounding_at_every_tie<double>(DType::kFloat64, half);
  }
}

}  // namespace
}  // namespace oplane::test
