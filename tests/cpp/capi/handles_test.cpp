// The handles, the two phases, and what they refuse.
#include <complex>
#include <numeric>

#include "capi/fixture.h"

namespace oplane::capi_test {
namespace {

using testing::AllOf;
using testing::Each;
using testing::ElementsAre;
using testing::HasSubstr;

OplaneStatus try_tensor(void* data, uint64_t bytes, OplaneDType dtype, const Layout& layout) {
  const OplaneTensorInfo info = info_of(dtype, layout.shape);
  const int64_t* strides = layout.strides.empty() ? nullptr : layout.strides.data();
  OplaneTensor* tensor = nullptr;
  const OplaneStatus status =
      oplaneCreateTensor(data, bytes, &info, strides, layout.offset, &tensor);
  EXPECT_EQ(tensor != nullptr, status == OPLANE_OK);
  oplaneDestroyTensor(tensor);
  return status;
}

TEST_F(CApi, ATensorMustLieWithinItsMemory) {
  float data[4];
  const Layout refused[] = {
      {{5}},
      {{-1}},
      {{4}, {}, 1},
      {{1}, {}, -1},
      {{2}, {-1}},
      {{2}, {int64_t{1} << 30}},
      {{3}, {INT64_MAX}},
      {{2}, {INT64_MIN}},
      {{1}, {}, INT64_MAX},
      {{65536, 65536}},
      {{INT64_MAX, INT64_MAX}},
  };
  for (const Layout& layout : refused) {
    EXPECT_NE(try_tensor(data, sizeof data, OPLANE_FLOAT32, layout), OPLANE_OK)
        << testing::PrintToString(layout.shape) << testing::PrintToString(layout.strides);
  }
  EXPECT_EQ(try_tensor(data, sizeof data, OPLANE_FLOAT32, {{4}, {-1}, 3}), OPLANE_OK);
}

TEST_F(CApi, ATensorNeedsADTypeARankAndAlignedMemory) {
  alignas(8) char data[16];
  EXPECT_EQ(try_tensor(data, 16, 16, {{1}}), OPLANE_UNSUPPORTED_DTYPE);
  EXPECT_EQ(try_tensor(data, 16, -1, {{1}}), OPLANE_UNSUPPORTED_DTYPE);
  EXPECT_EQ(try_tensor(data + 2, 8, OPLANE_FLOAT32, {{1}}), OPLANE_INVALID_ARGUMENT);
  EXPECT_EQ(try_tensor(data + 4, 8, OPLANE_COMPLEX64, {{1}}), OPLANE_OK);
  EXPECT_EQ(try_tensor(data, UINT64_MAX, OPLANE_FLOAT32, {{1}}), OPLANE_INVALID_ARGUMENT);

  const OplaneTensorInfo deep = {OPLANE_INT8, OPLANE_MAX_RANK + 1, {}};
  OplaneTensor* tensor = nullptr;
  EXPECT_EQ(oplaneCreateTensor(data, 16, &deep, nullptr, 0, &tensor), OPLANE_INVALID_ARGUMENT);
}

TEST_F(CApi, NullIsRefusedOrIgnored) {
  std::vector<float> x(1);
  const Tensor self(x, OPLANE_FLOAT32);
  OplaneTensorInfo info = info_of(OPLANE_FLOAT32, {});
  OplaneTensor* tensor = nullptr;
  OplaneScalar* value = nullptr;
  OplaneExecutor* executor = nullptr;
  uint64_t size = 0;
  const char* text = nullptr;
  const std::vector<OplaneStatus> statuses = {
      oplaneSetPlatform(nullptr),
      oplaneCreateTensor(x.data(), 4, nullptr, nullptr, 0, &tensor),
      oplaneCreateTensor(x.data(), 4, &info, nullptr, 0, nullptr),
      oplaneSetTensorData(nullptr, x.data(), 4),
      oplaneGetTensorInfo(nullptr, &info),
      oplaneGetTensorInfo(self, nullptr),
      oplaneCreateScalar(nullptr, OPLANE_FLOAT32, &value),
      oplaneCreateScalar(x.data(), OPLANE_FLOAT32, nullptr),
      oplaneCreateStream(nullptr),
      oplaneExplainExecutor(nullptr, &text),
      oplaneLog1pGetWorkspaceSize(nullptr, self, &size, &executor),
      oplaneLog1pGetWorkspaceSize(self, nullptr, &size, &executor),
      oplaneLog1pGetWorkspaceSize(self, self, nullptr, &executor),
      oplaneLog1pGetWorkspaceSize(self, self, &size, nullptr),
      oplaneComplexGetWorkspaceSize(self, self, nullptr, &size, &executor),
      oplaneCastGetWorkspaceSize(self, OPLANE_INT8, nullptr, &size, &executor),
      oplaneInplaceFillScalarGetWorkspaceSize(self, nullptr, &size, &executor),
      oplaneLog1p(nullptr, 0, nullptr, nullptr),
  };
  EXPECT_THAT(statuses, Each(OPLANE_INVALID_ARGUMENT));
  EXPECT_EQ(executor, nullptr);

  oplaneDestroyTensor(nullptr);
  oplaneDestroyScalar(nullptr);
  oplaneDestroyStream(nullptr);
  oplaneDestroyExecutor(nullptr);
}

TEST_F(CApi, ChecksNullThenDTypeThenShape) {
  std::vector<int32_t> data(3);
  const Tensor ints(data, OPLANE_INT32);
  const Tensor short_ints(data, OPLANE_INT32, {{2}});
  const Tensor short_floats(data, OPLANE_FLOAT32, {{2}});
  const Tensor short_bools(data, OPLANE_BOOL, {{2}});

  EXPECT_EQ(OPLANE_CALL(BitwiseOr, ints, short_floats, nullptr), OPLANE_INVALID_ARGUMENT);
  EXPECT_THAT(oplaneGetLastError(), AllOf(HasSubstr("bitwiseOr"), HasSubstr("out")));
  EXPECT_EQ(OPLANE_CALL(BitwiseOr, ints, short_floats, ints), OPLANE_UNSUPPORTED_DTYPE);
  EXPECT_THAT(oplaneGetLastError(), AllOf(HasSubstr("bitwiseOr"), HasSubstr("float32")));
  EXPECT_EQ(OPLANE_CALL(BitwiseOr, ints, ints, short_bools), OPLANE_UNSUPPORTED_DTYPE);
  EXPECT_EQ(OPLANE_CALL(BitwiseOr, ints, short_ints, ints), OPLANE_SHAPE_MISMATCH);
  EXPECT_EQ(OPLANE_CALL(BitwiseOr, ints, ints, short_ints), OPLANE_SHAPE_MISMATCH);
  EXPECT_EQ(OPLANE_CALL(Cast, ints, OPLANE_INT32, short_floats), OPLANE_UNSUPPORTED_DTYPE);
  EXPECT_EQ(OPLANE_CALL(Cast, ints, OPLANE_FLOAT32, short_floats), OPLANE_SHAPE_MISMATCH);
  EXPECT_EQ(OPLANE_CALL(InplaceFillTensor, ints, short_ints), OPLANE_SHAPE_MISMATCH);
}

TEST_F(CApi, AScalarIsReadInItsOwnDType) {
  std::vector<std::complex<double>> z(1);
  const auto filled = [&](const ScalarHandle& value) {
    EXPECT_EQ(OPLANE_CALL(InplaceFillScalar, Tensor(z, OPLANE_COMPLEX128), value.get()), OPLANE_OK);
    return z[0];
  };
  EXPECT_EQ(filled(scalar(uint8_t{2}, OPLANE_BOOL)), 1.0);
  EXPECT_EQ(filled(scalar(int16_t{-3}, OPLANE_INT16)), -3.0);
  EXPECT_EQ(filled(scalar(UINT64_MAX, OPLANE_UINT64)), 0x1p64);
  EXPECT_EQ(filled(scalar(uint16_t{0x3C00}, OPLANE_FLOAT16)), 1.0);
  EXPECT_EQ(filled(scalar(std::complex(1.F, -2.F), OPLANE_COMPLEX64)), std::complex(1., -2.));
}

TEST_F(CApi, PlanningNeedsNoMemoryButRunningDoes) {
  const OplaneTensorInfo info = info_of(OPLANE_INT32, {2});
  OplaneTensor* unbound = nullptr;
  ASSERT_OK(oplaneCreateTensor(nullptr, 8, &info, nullptr, 0, &unbound));
  const auto one = scalar(1, OPLANE_INT32);
  const Plan plan(oplaneBitwiseOrScalarGetWorkspaceSize, unbound, one.get(), unbound);
  ASSERT_OK(plan.status);
  EXPECT_EQ(plan.run(oplaneBitwiseOrScalar), OPLANE_INVALID_ARGUMENT);

  std::vector<int32_t> data = {2, 4};
  EXPECT_EQ(oplaneSetTensorData(unbound, data.data(), 4), OPLANE_INVALID_ARGUMENT);
  ASSERT_OK(oplaneSetTensorData(unbound, data.data(), 8));
  oplaneDestroyTensor(unbound);
  ASSERT_OK(plan.run(oplaneBitwiseOrScalar));
  EXPECT_THAT(data, ElementsAre(3, 5));
}

TEST_F(CApi, RebindingMayMakeAndBreakOverlaps) {
  constexpr int64_t kLength = 9000;
  std::vector<int32_t> a(kLength + 1), b(kLength + 1);
  std::iota(a.begin(), a.end(), 0);
  std::vector<int32_t> shifted = a;
  std::shift_right(shifted.begin(), shifted.end(), 1);
  const uint64_t bytes = a.size() * sizeof(int32_t);

  const Tensor target(a, OPLANE_INT32, {{kLength}, {}, 1});
  const Tensor source(a, OPLANE_INT32, {{kLength}});
  const Plan planned_overlapping(oplaneInplaceCopyGetWorkspaceSize, target, source);
  ASSERT_OK(oplaneSetTensorData(target, b.data(), bytes));
  ASSERT_OK(planned_overlapping.run(oplaneInplaceCopy));
  EXPECT_EQ(b, shifted);

  const Plan planned_apart(oplaneInplaceCopyGetWorkspaceSize, target, source);
  ASSERT_OK(oplaneSetTensorData(target, a.data(), bytes));
  ASSERT_OK(planned_apart.run(oplaneInplaceCopy));
  EXPECT_EQ(a, shifted);
}

TEST_F(CApi, ALateShapeIsRefreshedAndItsCapacityStays) {
  std::vector<int8_t> x = {1, 2, 3}, mask = {0, 0, 0}, y(4), z(3);
  const Tensor out(y, OPLANE_INT8);
  const Tensor self(x, OPLANE_INT8);
  const Tensor keep(mask, OPLANE_BOOL);
  const Plan plan(oplaneMaskedSelectGetWorkspaceSize, self, keep, out);
  EXPECT_THAT(out.shape(), ElementsAre(4));
  ASSERT_OK(plan.run(oplaneMaskedSelect));
  EXPECT_THAT(out.shape(), ElementsAre(0));

  std::ranges::fill(mask, int8_t{1});
  ASSERT_OK(OPLANE_CALL(MaskedSelect, self, keep, out));
  ASSERT_OK(plan.run(oplaneMaskedSelect));
  EXPECT_THAT(out.shape(), ElementsAre(3));
  ASSERT_OK(OPLANE_CALL(InplaceCopy, Tensor(z, OPLANE_INT8), out));
  EXPECT_EQ(z, x);
}

TEST_F(CApi, AFillReadsItsValueInPhaseTwo) {
  std::vector<float> x(3);
  std::vector<int64_t> value = {1};
  const Plan plan(oplaneInplaceFillTensorGetWorkspaceSize, Tensor(x, OPLANE_FLOAT32),
                  Tensor(value, OPLANE_INT64, {}));
  EXPECT_THAT(x, Each(0));
  value[0] = 6;

  OplaneStream* stream = nullptr;
  ASSERT_OK(oplaneCreateStream(&stream));
  EXPECT_EQ(plan.run(oplaneInplaceFillTensor, stream), OPLANE_OK);
  oplaneDestroyStream(stream);
  EXPECT_THAT(x, Each(6));
}

TEST_F(CApi, AnEmptyResultNeedsNoWorkspace) {
  std::vector<float> none;
  const Plan plan(oplaneLog1pGetWorkspaceSize, Tensor(none, OPLANE_INT8, {{0, 3}}),
                  Tensor(none, OPLANE_FLOAT32, {{0, 3}}));
  EXPECT_EQ(plan.workspace_size, 0U);
  ASSERT_OK(plan.run(oplaneLog1p));
}

TEST_F(CApi, AWorkspaceMustBeLargeEnoughAndAligned) {
  std::vector<float> x(4096, 1);
  const Plan plan(oplaneLog1pGetWorkspaceSize, Tensor(x, OPLANE_FLOAT32, {{4096}, {-1}, 4095}),
                  Tensor(x, OPLANE_FLOAT32));
  const uint64_t size = plan.workspace_size;
  ASSERT_GT(size, 0U);
  std::vector<Block> memory(size / sizeof(Block) + 1);
  EXPECT_EQ(oplaneLog1p(memory.data(), size - 1, plan.executor, nullptr),
            OPLANE_WORKSPACE_TOO_SMALL);
  EXPECT_EQ(oplaneLog1p(memory[0].bytes + 8, size, plan.executor, nullptr),
            OPLANE_INVALID_ARGUMENT);
  EXPECT_EQ(oplaneLog1p(nullptr, size, plan.executor, nullptr), OPLANE_INVALID_ARGUMENT);
  EXPECT_EQ(oplaneCast(memory.data(), size, plan.executor, nullptr), OPLANE_INVALID_ARGUMENT);
  EXPECT_THAT(x, Each(1));
}

TEST_F(CApi, AWorkspaceMustLieApartFromTheTensors) {
  std::vector<Block> memory(4096);
  const Plan plan(oplaneLog1pGetWorkspaceSize, Tensor(memory, OPLANE_FLOAT32, {{64}, {-1}, 63}),
                  Tensor(memory, OPLANE_FLOAT32, {{64}}));
  const uint64_t size = plan.workspace_size;
  EXPECT_EQ(oplaneLog1p(&memory[15], size, plan.executor, nullptr), OPLANE_OVERLAP);
  ASSERT_OK(oplaneLog1p(&memory[16], size, plan.executor, nullptr));
}

TEST_F(CApi, ThePlatformChoosesTheEngine) {
  std::vector<uint8_t> x(64);
  const Tensor self(x, OPLANE_UINT8);
  const auto on_ai_core = [&](const char* platform) {
    EXPECT_EQ(oplaneSetPlatform(platform), OPLANE_OK);
    const std::string text = Plan(oplaneBitwiseOrGetWorkspaceSize, self, self, self).explain();
    return text.find("on the AI Core") != std::string::npos;
  };
  EXPECT_TRUE(on_ai_core("simd128"));
  EXPECT_FALSE(on_ai_core("scalar"));
  EXPECT_FALSE(on_ai_core("ascend910b"));
  EXPECT_TRUE(on_ai_core("ascend950"));
  EXPECT_EQ(oplaneSetPlatform("gpu"), OPLANE_INVALID_ARGUMENT);
  EXPECT_THAT(oplaneGetLastError(), HasSubstr("gpu"));
}

}  // namespace
}  // namespace oplane::capi_test
