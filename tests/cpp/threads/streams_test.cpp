// Real operators on the pool and on streams. This folder also runs under ThreadSanitizer.
#include <numeric>
#include <random>

#include "capi/arguments.h"
#include "capi/fixture.h"

namespace oplane::capi_test {
namespace {

using testing::Each;
using testing::ElementsAre;
using testing::HasSubstr;

class Threads : public testing::Test {
 protected:
  void SetUp() override { ASSERT_OK(oplaneCreateStream(&stream)); }
  void TearDown() override {
    oplaneDestroyStream(stream);
    oplaneSetThreads(1);
  }

  OplaneStream* stream = nullptr;
};

using Bytes = std::vector<uint8_t>;

std::vector<Bytes> results_of(const char* name, const ArgumentList& arguments,
                              OplaneStream* stream) {
  const OplaneCall call = {name, arguments.data(), arguments.size()};
  std::vector<OplaneTensorInfo> infos(2);
  size_t count = 0;
  EXPECT_EQ(oplaneInferResults(&call, infos.data(), infos.size(), &count), OPLANE_OK)
      << oplaneGetLastError();
  std::vector<Bytes> results(count);
  std::vector<Tensor> tensors;
  for (size_t i = 0; i < count; ++i) {
    const Shape shape = shape_of(infos[i]);
    results[i].resize(std::reduce(shape.begin(), shape.end(), int64_t{1}, std::multiplies()) *
                      oplaneGetDTypeSize(infos[i].dtype));
    tensors.emplace_back(results[i], infos[i].dtype, Layout{shape});
  }
  const Outs outs(tensors.begin(), tensors.end());
  EXPECT_EQ(Plan(oplaneRunGetWorkspaceSize, &call, outs.data(), count).run(oplaneRun, stream),
            OPLANE_OK);
  return results;
}

TEST_F(Threads, ChangeNoBits) {
  constexpr int64_t kSide = 1024;
  std::mt19937 random(1);
  std::vector<float> values(kSide * kSide);
  Bytes flags(values.size());
  for (float& value : values) value = static_cast<float>(random() % 1000) / 7;
  for (uint8_t& flag : flags) flag = random() % 2;
  const Tensor matrix(values, OPLANE_FLOAT32, {{kSide, kSide}});
  const Tensor transposed(values, OPLANE_FLOAT32, {{kSide, kSide}, {1, kSide}});
  const Tensor square(values, OPLANE_FLOAT32, {{256, 256}});
  // Each of these rows is a chain of tasks.
  const Tensor long_rows(values, OPLANE_FLOAT32, {{3, 327'680}});
  const Tensor large_radix(values, OPLANE_FLOAT32, {{2, int64_t{8} * 59 * 61}});
  // The first is resized in strips, and the second in chains.
  const Tensor wide(values, OPLANE_FLOAT32, {{1, 1, 4, 262'144}});
  const Tensor tall(values, OPLANE_FLOAT32, {{1, 1, kSide, kSide}});
  const Tensor mask(flags, OPLANE_BOOL, {{kSide, kSide}});
  const OplaneArgument x = tensor(matrix);

  const std::pair<const char*, ArgumentList> calls[] = {
      {"add", {x, tensor(transposed)}},
      {"clone", {tensor(transposed)}},
      {"sum", {x}},
      {"argmax", {x, integer(0, "dim")}},
      {"softmax", {x, integer(1, "dim")}},
      {"maskedSelect", {x, tensor(mask)}},
      {"matmul", {tensor(square), tensor(square)}},
      {"rfft", {tensor(square)}},
      {"sort", {tensor(square)}},
      {"softmax", {tensor(long_rows), integer(1, "dim")}},
      {"cumsum", {tensor(long_rows), integer(1, "dim")}},
      {"rfft", {tensor(long_rows)}},
      {"ifft", {tensor(large_radix)}},
      {"interpolate", {tensor(wide), integer(5, "size"), text("area", "mode")}},
      {"interpolate", {tensor(tall), integer(3, "size"), text("area", "mode")}},
  };
  for (const auto& [name, arguments] : calls) {
    ASSERT_OK(oplaneSetThreads(1));
    const std::vector<Bytes> alone = results_of(name, arguments, nullptr);
    ASSERT_OK(oplaneSetThreads(3));
    EXPECT_TRUE(results_of(name, arguments, stream) == alone) << name;
  }
}

TEST_F(Threads, AreLimited) {
  EXPECT_EQ(oplaneSetThreads(0), OPLANE_INVALID_ARGUMENT);
  EXPECT_EQ(oplaneSetThreads(65), OPLANE_INVALID_ARGUMENT);
  EXPECT_EQ(oplaneGetThreads(), 1U);
}

TEST_F(Threads, QueuedRunsKeepTheirOrderAndOutliveTheirHandles) {
  std::vector<int32_t> data(5000);
  std::vector<Block> workspace(4096);
  for (const int32_t bit : {1, 2, 4}) {
    const Tensor x(data, OPLANE_INT32);
    const Plan plan(oplaneBitwiseOrScalarGetWorkspaceSize, x, scalar(bit, OPLANE_INT32).get(), x);
    ASSERT_OK(oplaneBitwiseOrScalar(workspace.data(), plan.workspace_size, plan.executor, stream));
  }
  // A run without a stream waits for them.
  std::vector<double> copy(data.size());
  ASSERT_OK(OPLANE_CALL(InplaceCopy, Tensor(copy, OPLANE_FLOAT64), Tensor(data, OPLANE_INT32)));
  EXPECT_THAT(copy, Each(7));
}

TEST_F(Threads, SynchronisingGivesTheFirstErrorAndLateShapes) {
  std::vector<float> values = {1, 2, 3};
  std::vector<float> picked(1);
  std::vector<float> selected(3);
  std::vector<int32_t> wild = {7};
  Bytes flags = {1, 0, 1};
  const Tensor x(values, OPLANE_FLOAT32);
  const Tensor index(wild, OPLANE_INT32);
  const Tensor out(picked, OPLANE_FLOAT32);
  const Tensor late(selected, OPLANE_FLOAT32);
  const OplaneArgument arguments[] = {tensor(x), integer(0), tensor(index)};
  const OplaneCall call = {"indexSelect", arguments, std::size(arguments)};
  OplaneTensor* const outs[] = {out};
  const Plan failing(oplaneRunGetWorkspaceSize, &call, outs, size_t{1});
  const Plan select(oplaneMaskedSelectGetWorkspaceSize, x, Tensor(flags, OPLANE_BOOL), late);

  std::vector<Block> workspace((failing.workspace_size + select.workspace_size) / sizeof(Block));
  ASSERT_OK(oplaneRun(workspace.data(), failing.workspace_size, failing.executor, stream));
  ASSERT_OK(oplaneRun(workspace.data(), select.workspace_size, select.executor, stream));
  EXPECT_EQ(oplaneSynchronizeStream(stream), OPLANE_INDEX_OUT_OF_RANGE);
  EXPECT_THAT(oplaneGetLastError(), HasSubstr("indexSelect"));
  EXPECT_EQ(oplaneSynchronizeStream(stream), OPLANE_OK);
  EXPECT_THAT(late.shape(), ElementsAre(2));
  EXPECT_THAT(selected, ElementsAre(1, 3, 0));
}

}  // namespace
}  // namespace oplane::capi_test
