// Several calls in one executor.
#include "capi/owned_chain.h"

#include <cstring>

namespace oplane::capi_test {
namespace {

using testing::Each;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::StartsWith;

using Floats = std::vector<float>;

#define EXPECT_REFUSED(call, status, message) \
  EXPECT_EQ(call, status);                    \
  EXPECT_THAT(oplaneGetLastError(), StartsWith(message))

OplaneStatus run_alone(const char* name, const ArgumentList& arguments, OplaneTensor* out) {
  const OplaneCall call = {name, arguments.data(), arguments.size()};
  return Plan(oplaneRunGetWorkspaceSize, &call, &out, size_t{1}).run(oplaneRun);
}

OplaneTensorInfo describe(const OplaneTensor* tensor) {
  OplaneTensorInfo info{};
  EXPECT_EQ(oplaneGetTensorInfo(tensor, &info), OPLANE_OK);
  return info;
}

TEST_F(CApi, AChainFusesAndKeepsTheBitsOfSeparateCalls) {
  Floats data(100'000), fused(data.size()), separate(data.size());
  for (size_t i = 0; i < data.size(); ++i) data[i] = static_cast<float>(i) / 7;
  const Tensor x(data, OPLANE_FLOAT32), out(fused, OPLANE_FLOAT32), y(separate, OPLANE_FLOAT32);

  Chain chain;
  OplaneTensor* result = chain.add("log1p", {tensor(x)});
  result = chain.add("mul", {tensor(result), tensor(x)});
  result = chain.add("sqrt", {tensor(result)});
  const Plan plan = chain.plan({result}, {out});
  ASSERT_OK(plan.run(oplaneRun));
  EXPECT_THAT(plan.explain(), StartsWith("1 step\n  0: fused log1p + mul + sqrt -> float32"));
  EXPECT_LE(plan.workspace_size, 4096U);

  ASSERT_OK(run_alone("log1p", {tensor(x)}, y));
  ASSERT_OK(run_alone("mul", {tensor(y), tensor(x)}, y));
  ASSERT_OK(run_alone("sqrt", {tensor(y)}, y));
  EXPECT_EQ(std::memcmp(fused.data(), separate.data(), data.size() * sizeof(float)), 0);
}

TEST_F(CApi, ARoutineAtTheEndOfAChainWritesStraightToItsOut) {
  Floats data = {1, 2, 3, 4}, product(4);
  const Tensor x(data, OPLANE_FLOAT32, {{2, 2}}), out(product, OPLANE_FLOAT32, {{2, 2}});
  Chain chain;
  OplaneTensor* turned = chain.add("transpose", {tensor(x), integer(0), integer(1)});
  const Plan plan = chain.plan({chain.add("matmul", {tensor(x), tensor(turned)})}, {out});
  ASSERT_OK(plan.run(oplaneRun));
  EXPECT_THAT(plan.explain(), StartsWith("1 step\n  0: matmul"));
  EXPECT_THAT(product, ElementsAre(5, 11, 11, 25));
}

TEST_F(CApi, InPlaceCallsOfAChainWriteThroughViewsOnEveryRun) {
  std::vector<int32_t> data = {1, 2, 3, 4};
  const Tensor x(data, OPLANE_INT32);
  Chain chain;
  const Outs halves = chain.add("split", {tensor(x), integer(2)}, 2);
  chain.add("add_", {tensor(halves[1]), tensor(halves[0])}, 0);
  const Plan plan = chain.plan({}, {});
  ASSERT_OK(plan.run(oplaneRun));
  ASSERT_OK(plan.run(oplaneRun));
  EXPECT_THAT(data, ElementsAre(1, 2, 5, 8));
}

TEST_F(CApi, AChainWritesSeveralResultsInAnyLayoutAndWiderDType) {
  Floats data = {3, 1, 2, 9, 7, 8};
  std::vector<double> bounds(4);
  const Tensor x(data, OPLANE_FLOAT32, {{2, 3}});
  Chain chain;
  const Outs extremes = chain.add("aminmax", {tensor(x), integer(1, "dim")}, 2);
  chain.add("neg_", {tensor(extremes[0])}, 0);
  const Tensor evens(bounds, OPLANE_FLOAT64, {{2}, {2}, 0});
  const Tensor odds(bounds, OPLANE_FLOAT64, {{2}, {2}, 1});
  ASSERT_OK(chain.plan(extremes, {evens, odds}).run(oplaneRun));
  EXPECT_THAT(bounds, ElementsAre(-1, 3, -7, 9));
}

TEST_F(CApi, AChainReadsAllResultsBeforeItWritesAny) {
  Floats first = {1, 2}, second = {3, 4};
  const Tensor a(first, OPLANE_FLOAT32), b(second, OPLANE_FLOAT32);
  Chain chain;
  ASSERT_OK(chain.plan({chain.add("neg", {tensor(a)}), b}, {b, a}).run(oplaneRun));
  EXPECT_THAT(first, ElementsAre(3, 4));
  EXPECT_THAT(second, ElementsAre(-1, -2));
}

TEST_F(CApi, ALateLengthPassesThroughAChainThatOutlivesItsHandles) {
  std::vector<int32_t> few = {4, -1, 0, 9}, many = {1, 16, -3, 25};
  Floats roots(4);
  const OplaneTensorInfo info = info_of(OPLANE_INT32, {4});
  OplaneTensor* x = nullptr;
  ASSERT_OK(oplaneCreateTensor(nullptr, 16, &info, nullptr, 0, &x));
  const Tensor out(roots, OPLANE_FLOAT32);
  const Plan plan = [&] {
    Chain chain;
    OplaneTensor* mask = chain.add("gt", {tensor(x), integer(0)});
    OplaneTensor* kept = chain.add("maskedSelect", {tensor(x), tensor(mask)});
    OplaneTensor* result = chain.add("sqrt", {tensor(kept)});
    EXPECT_EQ(describe(mask).dtype, OPLANE_BOOL);
    EXPECT_EQ(describe(result).dtype, OPLANE_FLOAT32);
    EXPECT_THAT(shape_of(describe(result)), ElementsAre(4));
    return chain.plan({result}, {out});
  }();
  EXPECT_REFUSED(plan.run(oplaneRun), OPLANE_INVALID_ARGUMENT, "chain: 'gt.input' has no memory");

  ASSERT_OK(oplaneSetTensorData(x, few.data(), 16));
  ASSERT_OK(plan.run(oplaneRun));
  EXPECT_THAT(out.shape(), ElementsAre(2));
  EXPECT_THAT(roots, ElementsAre(2, 3, 0, 0));

  OplaneStream* stream = nullptr;
  ASSERT_OK(oplaneCreateStream(&stream));
  ASSERT_OK(oplaneSetTensorData(x, many.data(), 16));
  oplaneDestroyTensor(x);
  ASSERT_OK(plan.run(oplaneRun, stream));
  oplaneDestroyStream(stream);
  EXPECT_THAT(out.shape(), ElementsAre(3));
  EXPECT_THAT(roots, ElementsAre(1, 4, 5, 0));
}

TEST_F(CApi, AChainKeepsManyTensorsApartAndKnowsThemAgain) {
  constexpr int64_t kCount = 100;
  std::vector<int64_t> data(kCount), total(1);
  std::vector<Tensor> elements;
  for (int64_t i = 0; i < kCount; ++i) {
    data[i] = i;
    elements.emplace_back(data, OPLANE_INT64, Layout{{1}, {}, i});
  }
  Chain chain;
  OplaneTensor* sum = elements[0];
  for (int64_t i = 0; i < 2 * kCount; ++i) {
    sum = chain.add("add", {tensor(sum), tensor(elements[i % kCount])});
  }
  ASSERT_OK(chain.plan({sum}, {Tensor(total, OPLANE_INT64)}).run(oplaneRun));
  EXPECT_EQ(total[0], kCount * (kCount - 1));
}

TEST_F(CApi, AChainKeepsThePlatformThatItWasCreatedOn) {
  Floats data = {1};
  const Tensor x(data, OPLANE_FLOAT32);
  ASSERT_OK(oplaneSetPlatform("scalar"));
  Chain chain;
  ASSERT_OK(oplaneSetPlatform("simd128"));
  EXPECT_THAT(chain.plan({chain.add("log1p", {tensor(x)})}, {x}).explain(), HasSubstr("AI CPU"));
}

TEST_F(CApi, AFailureLeavesAChainAsItWas) {
  Floats data = {1, 2}, result(2), wide(3);
  std::vector<int32_t> whole(2);
  const Tensor x(data, OPLANE_FLOAT32), out(result, OPLANE_FLOAT32), three(wide, OPLANE_FLOAT32);
  const Tensor spare(wide, OPLANE_FLOAT32, {{2}});
  // A run would refuse it, if any trace of its call were left.
  const Tensor without_memory(data, OPLANE_FLOAT32);
  ASSERT_OK(oplaneSetTensorData(without_memory, nullptr, 8));

  Chain chain;
  OplaneTensor* y = chain.add("neg", {tensor(x)});
  EXPECT_REFUSED(chain.try_add("add_", {tensor(y), tensor(three)}, 0), OPLANE_SHAPE_MISMATCH,
                 "add_: ");
  EXPECT_REFUSED(chain.try_add("neg_", {tensor(y)}), OPLANE_INVALID_ARGUMENT,
                 "neg_: 'resultCount' is 1; expected 0 for an in-place call");
  EXPECT_REFUSED(chain.try_add("exp", {tensor(without_memory)}, 2), OPLANE_INVALID_ARGUMENT,
                 "exp: 'resultCount' is 2; expected 1");
  EXPECT_REFUSED(chain.try_add("log2p", {tensor(y)}), OPLANE_INVALID_ARGUMENT,
                 "log2p: no such operator");
  EXPECT_REFUSED(chain.plan({y, y}, {spare, three}).status, OPLANE_SHAPE_MISMATCH,
                 "chain: 'outs[1]' has shape [3]; expected [2]");
  EXPECT_REFUSED(chain.plan({y}, {Tensor(whole, OPLANE_INT32)}).status, OPLANE_UNSUPPORTED_DTYPE,
                 "chain: 'outs[0]' is int32");
  EXPECT_REFUSED(chain.plan({y, x}, {spare, Tensor(wide, OPLANE_FLOAT32, {{2}, {}, 1})}).status,
                 OPLANE_OVERLAP, "chain: tensors 0 and 1 of 'outs' share memory");
  EXPECT_REFUSED(chain.plan({y}, {Tensor(wide, OPLANE_FLOAT32, {{2}, {0}})}).status, OPLANE_OVERLAP,
                 "chain: 'outs[0]' has shape [2] and strides [0]");

  ASSERT_OK(chain.plan({chain.add("add", {tensor(y), tensor(y)})}, {out}).run(oplaneRun));
  EXPECT_THAT(result, ElementsAre(-2, -4));
  EXPECT_THAT(wide, Each(0));
}

TEST_F(CApi, AnIntermediateIsOnlyForItsOwnOpenChain) {
  constexpr OplaneStatus kInvalid = OPLANE_INVALID_ARGUMENT;
  Floats data = {1};
  const Tensor x(data, OPLANE_FLOAT32);
  Chain chain, other;
  OplaneTensor* y = chain.add("neg", {tensor(x)});

  EXPECT_REFUSED(other.try_add("neg", {tensor(y)}), kInvalid,
                 "neg: 'input' is an intermediate of another chain");
  EXPECT_REFUSED(other.plan({y}, {x}).status, kInvalid,
                 "chain: 'results[0]' is an intermediate of another chain");
  EXPECT_REFUSED(chain.plan({x}, {y}).status, kInvalid, "chain: 'outs[0]' is an intermediate");
  EXPECT_REFUSED(OPLANE_CALL(Log1p, y, x), kInvalid, "log1p: 'input' is an intermediate of a");
  EXPECT_REFUSED(OPLANE_CALL(Log1p, x, y), kInvalid, "log1p: 'out' is an intermediate of a");
  EXPECT_REFUSED(oplaneSetTensorData(y, data.data(), 4), kInvalid,
                 "oplaneSetTensorData: 'tensor' is an intermediate");

  const Plan plan = chain.plan({y}, {x});
  ASSERT_OK(plan.status);
  EXPECT_REFUSED(chain.try_add("neg", {tensor(y)}), kInvalid, "neg: 'chain' is finished");
  EXPECT_REFUSED(chain.plan({y}, {x}).status, kInvalid, "chain: 'chain' is finished");
  EXPECT_REFUSED(plan.run(oplaneLog1p), kInvalid, "log1p: 'executor' was planned for chain");
  EXPECT_THAT(data, ElementsAre(1));
}

TEST_F(CApi, AChainRefusesNulls) {
  Floats data = {1};
  const Tensor owner(data, OPLANE_FLOAT32);
  OplaneTensor* x = owner;
  OplaneTensor* null = nullptr;
  const OplaneArgument argument = tensor(x);
  const OplaneCall call = {"neg", &argument, 1};
  uint64_t size = 0;
  OplaneExecutor* executor = nullptr;
  const Chain made;
  OplaneChain* chain = made.handle();
  const auto expect_null = [](OplaneStatus status, const std::string& name) {
    EXPECT_EQ(status, OPLANE_INVALID_ARGUMENT) << name;
    EXPECT_THAT(oplaneGetLastError(), HasSubstr("'" + name + "' is null"));
  };
  expect_null(oplaneCreateChain(nullptr), "chain");
  expect_null(oplaneAddCall(nullptr, &call, &null, 1), "chain");
  expect_null(oplaneAddCall(chain, nullptr, &null, 1), "call");
  expect_null(oplaneAddCall(chain, &call, nullptr, 1), "results");
  expect_null(oplaneChainGetWorkspaceSize(nullptr, &x, &x, 1, &size, &executor), "chain");
  expect_null(oplaneChainGetWorkspaceSize(chain, nullptr, &x, 1, &size, &executor), "results");
  expect_null(oplaneChainGetWorkspaceSize(chain, &x, nullptr, 1, &size, &executor), "outs");
  expect_null(oplaneChainGetWorkspaceSize(chain, &null, &x, 1, &size, &executor), "results[0]");
  expect_null(oplaneChainGetWorkspaceSize(chain, &x, &null, 1, &size, &executor), "outs[0]");
  expect_null(oplaneChainGetWorkspaceSize(chain, &x, &x, 1, nullptr, &executor), "workspaceSize");
  expect_null(oplaneChainGetWorkspaceSize(chain, &x, &x, 1, &size, nullptr), "executor");
  EXPECT_EQ(executor, nullptr);
  oplaneDestroyChain(nullptr);
}

TEST_F(CApi, ARunOfAChainThatFailsNamesTheOperatorAndWritesNoOut) {
  Floats data = {1, 2}, negated(2), picked(1);
  std::vector<int32_t> wild = {7};
  const Tensor x(data, OPLANE_FLOAT32), index(wild, OPLANE_INT32);
  Chain chain;
  OplaneTensor* y = chain.add("neg", {tensor(x)});
  OplaneTensor* z = chain.add("indexSelect", {tensor(y), integer(0), tensor(index)});
  const Plan plan =
      chain.plan({y, z}, {Tensor(negated, OPLANE_FLOAT32), Tensor(picked, OPLANE_FLOAT32)});

  OplaneStream* queued = nullptr;
  ASSERT_OK(oplaneCreateStream(&queued));
  for (OplaneStream* stream : {queued, static_cast<OplaneStream*>(nullptr)}) {
    EXPECT_REFUSED(plan.run(oplaneRun, stream), OPLANE_INDEX_OUT_OF_RANGE, "chain: indexSelect: ");
  }
  oplaneDestroyStream(queued);
  EXPECT_THAT(negated, Each(0));
}

}  // namespace
}  // namespace oplane::capi_test
