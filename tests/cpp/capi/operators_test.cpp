// The named operators' results, on both engines.
#include <cmath>
#include <complex>
#include <limits>
#include <numeric>

#include "capi/fixture.h"

namespace oplane::capi_test {
namespace {

using testing::Each;
using testing::ElementsAre;
using testing::FloatEq;
using testing::Pointwise;

class Operators : public CApi, public testing::WithParamInterface<const char*> {
  void SetUp() override { ASSERT_OK(oplaneSetPlatform(GetParam())); }
};

INSTANTIATE_TEST_SUITE_P(Engines, Operators, testing::Values("simd128", "scalar"),
                         [](const auto& test) { return test.param; });

// Several blocks' worth, and odd both ways so that every loop has a tail.
constexpr int64_t kRows = 37;
constexpr int64_t kColumns = 131;
constexpr int64_t kSize = kRows * kColumns;

const Layout kLayouts[] = {
    {{kRows, kColumns}, {kColumns, 1}, 0},           {{kRows, kColumns}, {1, kRows}, 1},
    {{kRows, kColumns}, {2 * kColumns, 2}, 1},       {{kRows, kColumns}, {kColumns + 3, 1}, 0},
    {{kRows, kColumns}, {-kColumns, -1}, kSize - 1},
};

size_t position(const Layout& layout, int64_t i) {
  return static_cast<size_t>(layout.offset + i / kColumns * layout.strides[0] +
                             i % kColumns * layout.strides[1]);
}

// Memory that holds `element(i)` in a layout, and 1 in the gaps.
template <class T, class Element>
std::vector<T> lay_out(const Layout& layout, Element element) {
  std::vector<T> data(std::max(position(layout, 0), position(layout, kSize - 1)) + 1, T(1));
  for (int64_t i = 0; i < kSize; ++i) data[position(layout, i)] = static_cast<T>(element(i));
  return data;
}

template <class T>
std::vector<T> blank(const Layout& layout) {
  return lay_out<T>(layout, [](int64_t) { return T(0); });
}

template <class Check>
void for_each_pair_of_layouts(Check check) {
  for (const Layout& in : kLayouts) {
    for (const Layout& out : kLayouts) {
      SCOPED_TRACE(testing::PrintToString(in.strides) + testing::PrintToString(out.strides));
      check(in, out);
    }
  }
}

int64_t identity(int64_t i) { return i; }

TEST_P(Operators, Log1pConvertsAndFollowsViews) {
  for_each_pair_of_layouts([](const Layout& in, const Layout& out) {
    auto x = lay_out<int16_t>(in, identity);
    auto y = blank<float>(out);
    ASSERT_OK(OPLANE_CALL(Log1p, Tensor(x, OPLANE_INT16, in), Tensor(y, OPLANE_FLOAT32, out)));
    const auto expected = lay_out<float>(out, [](int64_t i) { return std::log1p(i); });
    EXPECT_TRUE(testing::Value(y, Pointwise(FloatEq(), expected)));
  });
}

TEST_P(Operators, BitwiseOrPromotesAndBroadcasts) {
  for_each_pair_of_layouts([](const Layout& in, const Layout& out) {
    auto a = lay_out<int32_t>(in, [](int64_t i) { return i << 4; });
    std::vector<uint8_t> row(kColumns);
    std::iota(row.begin(), row.end(), uint8_t{0});
    auto y = blank<int32_t>(out);
    ASSERT_OK(OPLANE_CALL(BitwiseOr, Tensor(a, OPLANE_INT32, in), Tensor(row, OPLANE_UINT8),
                          Tensor(y, OPLANE_INT32, out)));
    EXPECT_EQ(y, lay_out<int32_t>(out, [](int64_t i) { return i << 4 | i % kColumns; }));
  });
}

TEST_P(Operators, ComplexTakesItsDTypeFromOut) {
  using Complex = std::complex<double>;
  for_each_pair_of_layouts([](const Layout& in, const Layout& out) {
    auto real = lay_out<float>(in, identity);
    auto imag = lay_out<float>(out, [](int64_t i) { return -i; });
    auto z = blank<Complex>(out);
    ASSERT_OK(OPLANE_CALL(Complex, Tensor(real, OPLANE_FLOAT32, in),
                          Tensor(imag, OPLANE_FLOAT32, out), Tensor(z, OPLANE_COMPLEX128, out)));
    EXPECT_EQ(z, lay_out<Complex>(out, [](int64_t i) { return Complex(1, -1) * double(i); }));
  });
}

TEST_P(Operators, MaskedSelectGoesInLogicalOrder) {
  for_each_pair_of_layouts([](const Layout& in, const Layout& mask_layout) {
    auto x = lay_out<double>(in, identity);
    auto mask = lay_out<uint8_t>(mask_layout, [](int64_t i) { return i % 3 == 0; });
    std::vector<double> y(kSize);
    const Tensor out(y, OPLANE_FLOAT64);
    ASSERT_OK(OPLANE_CALL(MaskedSelect, Tensor(x, OPLANE_FLOAT64, in),
                          Tensor(mask, OPLANE_BOOL, mask_layout), out));
    std::vector<double> expected;
    for (int i = 0; i < kSize; i += 3) expected.push_back(i);
    ASSERT_THAT(out.shape(), ElementsAre(expected.size()));
    y.resize(expected.size());
    EXPECT_EQ(y, expected);
  });
}

TEST_P(Operators, MaskedSelectWritesAStridedOut) {
  std::vector<int16_t> x = {1, 2, 3}, y(5, 9);
  std::vector<uint8_t> mask = {7, 0, 255};
  const Tensor out(y, OPLANE_INT16, {{3}, {-2}, 4});
  ASSERT_OK(OPLANE_CALL(MaskedSelect, Tensor(x, OPLANE_INT16), Tensor(mask, OPLANE_UINT8), out));
  EXPECT_THAT(out.shape(), ElementsAre(2));
  EXPECT_THAT(y, ElementsAre(testing::_, 9, 3, 9, 1));
}

TEST_P(Operators, FillConvertsItsValueAndFollowsViews) {
  for (const Layout& layout : kLayouts) {
    auto x = blank<int16_t>(layout);
    std::vector<double> value = {-7.9};
    ASSERT_OK(OPLANE_CALL(InplaceFillTensor, Tensor(x, OPLANE_INT16, layout),
                          Tensor(value, OPLANE_FLOAT64)));
    EXPECT_EQ(x, lay_out<int16_t>(layout, [](int64_t) { return -7; }));
  }
}

TEST_P(Operators, CastAndCopyFollowViews) {
  for_each_pair_of_layouts([](const Layout& in, const Layout& out) {
    auto x = lay_out<float>(in, identity);
    auto cast = blank<int64_t>(out);
    auto copy = blank<float>(out);
    const Tensor source(x, OPLANE_FLOAT32, in);
    ASSERT_OK(OPLANE_CALL(Cast, source, OPLANE_INT64, Tensor(cast, OPLANE_INT64, out)));
    ASSERT_OK(OPLANE_CALL(InplaceCopy, Tensor(copy, OPLANE_FLOAT32, out), source));
    EXPECT_EQ(cast, lay_out<int64_t>(out, identity));
    EXPECT_EQ(copy, lay_out<float>(out, identity));
  });
}

TEST_P(Operators, AnOutputMayOverlapItsInputInAnyLayout) {
  for_each_pair_of_layouts([](const Layout& in, const Layout& out) {
    std::vector<int32_t> data(2 * kSize + 1);
    std::iota(data.begin(), data.end(), 0);
    auto expected = data;
    for (int64_t i = 0; i < kSize; ++i) expected[position(out, i)] = data[position(in, i)] | 1;
    ASSERT_OK(OPLANE_CALL(BitwiseOrScalar, Tensor(data, OPLANE_INT32, in),
                          scalar(1, OPLANE_INT32).get(), Tensor(data, OPLANE_INT32, out)));
    EXPECT_EQ(data, expected);
  });
}

TEST_P(Operators, Log1pKeepsTinyValuesZerosAndInfinities) {
  for (const float value : {1e-10F, -0.0F, std::numeric_limits<float>::infinity()}) {
    for (const size_t length : {1U, 5U, 32U, 33U}) {
      std::vector<float> x(length, value);
      const Tensor self(x, OPLANE_FLOAT32);
      ASSERT_OK(OPLANE_CALL(Log1p, self, self));
      EXPECT_THAT(x, Each(value));
      EXPECT_EQ(std::signbit(x.back()), std::signbit(value));
    }
  }
}

TEST_P(Operators, Log1pKeepsATinyComplexValue) {
  std::vector<double> z = {1e-18, 1e-18};
  const Tensor self(z, OPLANE_COMPLEX128);
  ASSERT_OK(OPLANE_CALL(Log1p, self, self));
  EXPECT_THAT(z, Each(1e-18));
}

TEST_P(Operators, Log1pOfIntegersIsFloat32) {
  std::vector<int32_t> x = {1, 9};
  std::vector<float> y(2);
  ASSERT_OK(OPLANE_CALL(Log1p, Tensor(x, OPLANE_INT32), Tensor(y, OPLANE_FLOAT32)));
  EXPECT_THAT(y, ElementsAre(0.6931472F, 2.3025851F));
}

TEST_P(Operators, CastRoundsOnce) {
  std::vector<double> x = {1 + 0x1p-11 + 0x1p-30};
  std::vector<uint16_t> y(1);
  ASSERT_OK(
      OPLANE_CALL(Cast, Tensor(x, OPLANE_FLOAT64), OPLANE_FLOAT16, Tensor(y, OPLANE_FLOAT16)));
  EXPECT_THAT(y, ElementsAre(0x3C01));
}

TEST_P(Operators, CastTurnsPixelsIntoPlanes) {
  std::vector<uint8_t> pixels = {1, 2, 3, 4, 5, 6};
  std::vector<float> planes(6);
  ASSERT_OK(OPLANE_CALL(Cast, Tensor(pixels, OPLANE_UINT8, {{3, 1, 2}, {1, 6, 3}}), OPLANE_FLOAT32,
                        Tensor(planes, OPLANE_FLOAT32, {{3, 1, 2}})));
  EXPECT_THAT(planes, ElementsAre(1, 4, 2, 5, 3, 6));
}

TEST_P(Operators, MaskedSelectBroadcastsOverATranspose) {
  std::vector<float> x = {1, 2, 3, 4, 5, 6}, y(6);
  std::vector<uint8_t> mask = {1, 1};
  ASSERT_OK(OPLANE_CALL(MaskedSelect, Tensor(x, OPLANE_FLOAT32, {{3, 2}, {1, 3}}),
                        Tensor(mask, OPLANE_BOOL), Tensor(y, OPLANE_FLOAT32)));
  EXPECT_THAT(y, ElementsAre(1, 4, 2, 5, 3, 6));
}

TEST_P(Operators, AnOverlappingCopyReadsFirst) {
  std::vector<float> a = {0, 1, 2, 3, 4};
  ASSERT_OK(OPLANE_CALL(InplaceCopy, Tensor(a, OPLANE_FLOAT32, {{4}, {}, 1}),
                        Tensor(a, OPLANE_FLOAT32, {{4}})));
  EXPECT_THAT(a, ElementsAre(0, 0, 1, 2, 3));
}

TEST_P(Operators, AnOutputMayOverlapAnInputOfAnotherWidth) {
  for (const int64_t offset : {int64_t{0}, int64_t{1}, kSize, 3 * kSize}) {
    std::vector<float> data(kSize);
    auto* bytes = reinterpret_cast<uint8_t*>(data.data()) + offset;
    std::iota(bytes, bytes + kSize, uint8_t{0});
    const std::vector<float> expected(bytes, bytes + kSize);
    ASSERT_OK(OPLANE_CALL(Cast, Tensor(data, OPLANE_UINT8, {{kSize}, {}, offset}), OPLANE_FLOAT32,
                          Tensor(data, OPLANE_FLOAT32)));
    EXPECT_EQ(data, expected);
  }
}

TEST_P(Operators, AnOutputMayOverlapAnInputByHalfAnElement) {
  for (const int64_t step : {1, 2}) {
    std::vector<float> data(2 * step * kSize + 1);
    std::iota(data.begin(), data.end(), 0.0F);
    auto expected = data;
    for (int64_t i = 0; i < kSize; ++i) {
      std::copy_n(data.begin() + 2 * step * i, 2, expected.begin() + 2 * step * i + 1);
    }
    const Layout layout = {{kSize}, {step}};
    const Tensor target(data, OPLANE_COMPLEX64, layout);
    ASSERT_OK(oplaneSetTensorData(target, &data[1], (data.size() - 1) * sizeof(float)));
    ASSERT_OK(OPLANE_CALL(InplaceCopy, target, Tensor(data, OPLANE_COMPLEX64, layout)));
    EXPECT_EQ(data, expected);
  }
}

TEST_P(Operators, AnExpandedOutputCanOnlyBeFilled) {
  std::vector<float> x = {1};
  const Tensor expanded(x, OPLANE_FLOAT32, {{3}, {0}});
  EXPECT_EQ(OPLANE_CALL(Log1p, expanded, expanded), OPLANE_OVERLAP);
  EXPECT_THAT(x, ElementsAre(1));
  ASSERT_OK(OPLANE_CALL(InplaceFillScalar, expanded, scalar(2.5, OPLANE_FLOAT64).get()));
  EXPECT_THAT(x, ElementsAre(2.5F));
}

TEST_P(Operators, WideIntegersNeverPassThroughADouble) {
  std::vector<int64_t> x = {int64_t{1} << 62};
  const Tensor self(x, OPLANE_INT64);
  ASSERT_OK(OPLANE_CALL(BitwiseOrScalar, self, scalar(int8_t{1}, OPLANE_INT8).get(), self));
  EXPECT_THAT(x, ElementsAre(4611686018427387905));
  const auto odd = scalar((int64_t{1} << 53) + 1, OPLANE_INT64);
  ASSERT_OK(OPLANE_CALL(InplaceFillScalar, self, odd.get()));
  EXPECT_THAT(x, ElementsAre(9007199254740993));
}

}  // namespace
}  // namespace oplane::capi_test
