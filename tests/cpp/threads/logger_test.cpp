// The logger of the C API, which must stay on its caller's thread.
#include <functional>
#include <thread>

#include "capi/owned_chain.h"

namespace oplane::capi_test {
namespace {

using testing::AllOf;
using testing::ElementsAre;
using testing::EndsWith;
using testing::IsEmpty;
using testing::SizeIs;
using testing::StartsWith;

class Logger : public testing::Test {
 protected:
  void SetUp() override {
    ASSERT_OK(oplaneCreateStream(&stream));
    oplaneSetLogger(log, this);
  }
  void TearDown() override {
    oplaneSetLogger(nullptr, nullptr);
    oplaneDestroyStream(stream);
    oplaneSetThreads(1);
  }

  static void log(const char* line, void* test) {
    Logger& self = *static_cast<Logger*>(test);
    EXPECT_EQ(std::this_thread::get_id(), self.thread);
    self.lines.emplace_back(line);
    self.on_line();
  }

  const std::thread::id thread = std::this_thread::get_id();
  std::vector<std::string> lines;
  std::function<void()> on_line = [] {};
  OplaneStream* stream = nullptr;
  std::vector<float> data = {0, 1, 2};
  const Tensor x{data, OPLANE_FLOAT32};
  std::vector<Block> workspace = std::vector<Block>(4096);
};

TEST_F(Logger, HearsOfBothPhases) {
  Chain chain;
  OplaneTensor* result = chain.add("sqrt", {tensor(chain.add("log1p", {tensor(x)}))});
  EXPECT_THAT(lines, IsEmpty());
  const Plan plan = chain.plan({result}, {x});
  EXPECT_THAT(lines, ElementsAre("phase 1: chain: planned, with a workspace of " +
                                     std::to_string(plan.workspace_size) + " bytes",
                                 StartsWith("phase 1: log1p + sqrt")));
  lines.clear();
  ASSERT_OK(plan.run(oplaneRun));
  EXPECT_THAT(lines, ElementsAre(AllOf(StartsWith("phase 2: log1p + sqrt"), EndsWith(" µs"))));

  lines.clear();
  oplaneSetLogger(nullptr, nullptr);
  ASSERT_OK(plan.run(oplaneRun));
  oplaneSetLogger(log, this);
  ASSERT_OK(oplaneSynchronizeStream(stream));
  EXPECT_THAT(lines, IsEmpty());
}

TEST_F(Logger, HearsOfAQueuedRunWhenItIsCollected) {
  ASSERT_OK(oplaneSetThreads(2));
  const Plan plan(oplaneLog1pGetWorkspaceSize, x, x);
  EXPECT_THAT(lines, ElementsAre(StartsWith("phase 1: log1p: planned"), StartsWith("phase 1: ")));
  lines.clear();
  ASSERT_OK(oplaneLog1p(workspace.data(), plan.workspace_size, plan.executor, stream));
  EXPECT_THAT(lines, IsEmpty());
  ASSERT_OK(oplaneSynchronizeStream(stream));
  EXPECT_THAT(lines, ElementsAre(StartsWith("phase 2: log1p")));

  ASSERT_OK(oplaneLog1p(workspace.data(), plan.workspace_size, plan.executor, stream));
  oplaneDestroyStream(std::exchange(stream, nullptr));
  EXPECT_THAT(lines, SizeIs(2));
}

TEST_F(Logger, MayCallTheApiWithoutBeingLogged) {
  std::vector<int32_t> counts = {0};
  const Tensor count(counts, OPLANE_INT32);
  on_line = [&] {
    const auto next = scalar(counts[0] + 1, OPLANE_INT32);
    const Plan fill(oplaneInplaceFillScalarGetWorkspaceSize, count, next.get());
    ASSERT_OK(fill.run(oplaneRun, stream));
  };
  ASSERT_OK(Plan(oplaneLog1pGetWorkspaceSize, x, x).run(oplaneRun, stream));
  EXPECT_THAT(lines, SizeIs(3));
  EXPECT_THAT(counts, ElementsAre(3));
}

TEST_F(Logger, MayUnsetItselfAndDestroyTheExecutorThatRan) {
  on_line = [] { oplaneSetLogger(nullptr, nullptr); };
  Plan plan(oplaneLog1pGetWorkspaceSize, x, x);
  EXPECT_THAT(lines, SizeIs(1));

  oplaneSetLogger(log, this);
  on_line = [&] { oplaneDestroyExecutor(std::exchange(plan.executor, nullptr)); };
  ASSERT_OK(plan.run(oplaneRun));
  EXPECT_THAT(lines, SizeIs(2));
}

TEST_F(Logger, CannotReplaceTheErrorOfTheCallThatItLogs) {
  std::vector<int32_t> wild = {7, 7, 7};
  Chain chain;
  OplaneTensor* sorted = chain.add("sort", {tensor(x)}, 2).front();
  const Tensor index(wild, OPLANE_INT32);
  const Plan plan =
      chain.plan({chain.add("indexSelect", {tensor(sorted), integer(0), tensor(index)})}, {x});
  lines.clear();
  on_line = [] { EXPECT_EQ(oplaneCreateStream(nullptr), OPLANE_INVALID_ARGUMENT); };
  EXPECT_EQ(plan.run(oplaneRun), OPLANE_INDEX_OUT_OF_RANGE);
  EXPECT_THAT(oplaneGetLastError(), StartsWith("chain: indexSelect: "));
  EXPECT_THAT(lines, testing::Contains(StartsWith("phase 2: sort")));
}

}  // namespace
}  // namespace oplane::capi_test
