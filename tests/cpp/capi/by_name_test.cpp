// The generic pair, which reaches any operator by name.
#include "capi/arguments.h"
#include "capi/fixture.h"

namespace oplane::capi_test {
namespace {

using testing::AllOf;
using testing::Each;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::StartsWith;

OplaneStatus run(const char* name, const ArgumentList& arguments, const Outs& outs) {
  const OplaneCall call = {name, arguments.data(), arguments.size()};
  return Plan(oplaneRunGetWorkspaceSize, &call, outs.data(), outs.size()).run(oplaneRun);
}

TEST_F(CApi, InfersAResultAndThenComputesIt) {
  std::vector<float> column = {1, 2}, row = {3, 4};
  const Tensor real(column, OPLANE_FLOAT32, {{2, 1}});
  const Tensor imag(row, OPLANE_FLOAT32);
  const ArgumentList arguments = {dtype(OPLANE_COMPLEX128, "dtype"), tensor(real), tensor(imag)};
  const OplaneCall call = {"complex", arguments.data(), arguments.size()};

  size_t count = 0;
  ASSERT_OK(oplaneInferResults(&call, nullptr, 0, &count));
  ASSERT_EQ(count, 1U);
  OplaneTensorInfo info{};
  ASSERT_OK(oplaneInferResults(&call, &info, 1, &count));
  EXPECT_EQ(info.dtype, OPLANE_COMPLEX128);
  ASSERT_THAT(shape_of(info), ElementsAre(2, 2));

  std::vector<double> z(8);
  ASSERT_OK(run("complex", arguments, {Tensor(z, info.dtype, {shape_of(info)})}));
  EXPECT_THAT(z, ElementsAre(1, 3, 1, 4, 2, 3, 2, 4));
}

TEST_F(CApi, InfersALateLengthAsTheRoomItNeeds) {
  std::vector<uint8_t> x(6);
  const Tensor column(x, OPLANE_UINT8, {{2, 1}});
  const Tensor mask(x, OPLANE_BOOL, {{3}});
  const ArgumentList arguments = {tensor(mask, "mask"), tensor(column, "input")};
  const OplaneCall call = {"maskedSelect", arguments.data(), arguments.size()};
  OplaneTensorInfo info{};
  size_t count = 0;
  ASSERT_OK(oplaneInferResults(&call, &info, 1, &count));
  EXPECT_THAT(shape_of(info), ElementsAre(6));
}

TEST_F(CApi, SolvesASystemOrLeavesTheResultAlone) {
  std::vector<double> a = {0, 2, 4, 0}, b = {6, 8}, x(2);
  const Tensor matrix(a, OPLANE_FLOAT64, {{2, 2}});
  const Tensor side(b, OPLANE_FLOAT64);
  const Tensor solution(x, OPLANE_FLOAT64);
  ASSERT_OK(run("solve", {tensor(matrix), tensor(side)}, {solution}));
  EXPECT_THAT(x, ElementsAre(2, 3));
  a[1] = 0;
  EXPECT_EQ(run("solve", {tensor(matrix), tensor(side)}, {solution}), OPLANE_SINGULAR_MATRIX);
  EXPECT_THAT(x, ElementsAre(2, 3));
}

TEST_F(CApi, ATrailingUnderscoreWorksInPlace) {
  std::vector<int16_t> x = {1, 2};
  const Tensor self(x, OPLANE_INT16);
  ASSERT_OK(run("bitwiseOr_", {tensor(self), integer(8)}, {}));
  EXPECT_THAT(x, ElementsAre(9, 10));
  ASSERT_OK(run("fill_", {tensor(self), {nullptr, OPLANE_ARGUMENT_FLOAT, {.real = -2.5}, 0}}, {}));
  EXPECT_THAT(x, Each(-2));
  ASSERT_OK(
      run("fill_", {tensor(self), {nullptr, OPLANE_ARGUMENT_BOOL, {.boolean = true}, 0}}, {}));
  EXPECT_THAT(x, Each(1));
}

TEST_F(CApi, AViewIsCopiedOut) {
  std::vector<int32_t> x = {1, 2, 3}, y(6);
  const Tensor self(x, OPLANE_INT32);
  const int64_t dims[] = {0};
  const ArgumentList arguments = {tensor(self), integers(dims, 1)};
  ASSERT_OK(run("flip", arguments, {self}));
  EXPECT_THAT(x, ElementsAre(3, 2, 1));

  EXPECT_EQ(run("flip", arguments, {Tensor(y, OPLANE_INT32, {{2, 3}})}), OPLANE_SHAPE_MISMATCH);
  EXPECT_EQ(run("flip", arguments, {Tensor(y, OPLANE_INT64)}), OPLANE_UNSUPPORTED_DTYPE);
  EXPECT_EQ(run("flip", arguments, {Tensor(y, OPLANE_INT32, {{3}, {0}})}), OPLANE_OVERLAP);
  EXPECT_THAT(oplaneGetLastError(), StartsWith("flip: "));
  EXPECT_THAT(y, Each(0));
}

TEST_F(CApi, SubscriptsTakeTensorsInPlaceOfMarks) {
  std::vector<int32_t> x = {0, 1, 2, 3, 4, 5}, columns = {-1, -1}, y(2);
  const Tensor self(x, OPLANE_INT32, {{2, 3}});
  const Tensor index(columns, OPLANE_INT32);
  const OplaneTensor* const picks[] = {index};
  const OplaneArgument marks = tensors(picks, 1, "tensors");
  ASSERT_OK(run("index", {tensor(self), text("1, @"), marks}, {Tensor(y, OPLANE_INT32)}));
  EXPECT_THAT(y, Each(5));

  const OplaneArgument adds = {"accumulate", OPLANE_ARGUMENT_BOOL, {.boolean = true}, 0};
  const ArgumentList put = {tensor(self), text(":, @"), integer(10), marks, adds};
  ASSERT_OK(run("indexPut_", put, {}));
  EXPECT_THAT(x, ElementsAre(0, 1, 22, 3, 4, 25));

  columns[1] = 3;
  EXPECT_EQ(run("indexPut_", put, {}), OPLANE_INDEX_OUT_OF_RANGE);
  EXPECT_THAT(x, ElementsAre(0, 1, 22, 3, 4, 25));
  EXPECT_EQ(run("indexPut_", {tensor(self), text("@, @"), integer(1), marks}, {}),
            OPLANE_INVALID_ARGUMENT);
}

TEST_F(CApi, SeveralViewsAreAllReadBeforeAnyIsWritten) {
  std::vector<int32_t> x = {1, 2, 3, 4}, y(4);
  const Tensor input(x, OPLANE_INT32);
  const ArgumentList arguments = {tensor(input), integer(2)};
  const auto half = [](std::vector<int32_t>& data, int64_t offset) {
    return Tensor(data, OPLANE_INT32, {{2}, {}, offset});
  };
  ASSERT_OK(run("split", arguments, {half(x, 2), half(x, 0)}));
  EXPECT_THAT(x, ElementsAre(3, 4, 1, 2));

  const Tensor head = half(y, 0), tail = half(y, 2);
  const OplaneCall call = {"split", arguments.data(), arguments.size()};
  const Outs apart = {head, tail};
  const Plan plan(oplaneRunGetWorkspaceSize, &call, apart.data(), apart.size());
  ASSERT_OK(plan.status);
  EXPECT_EQ(plan.workspace_size, 0U);
}

TEST_F(CApi, AMalformedCallIsExplained) {
  std::vector<float> data = {1};
  const Tensor x(data, OPLANE_FLOAT32);
  const int64_t one = 1;
  const struct {
    const char* name;
    ArgumentList arguments;
    Outs outs;
    const char* mention;
  } calls[] = {
      {"log2p", {tensor(x)}, {x}, "no such operator"},
      {"", {}, {x}, "no such operator"},
      {"maskedSelect_", {tensor(x), tensor(x)}, {}, "in-place"},
      {"log1p", {}, {x}, "'input'"},
      {"log1p", {tensor(x), tensor(x)}, {x}, "at most 1"},
      {"log1p", {tensor(x, "self")}, {x}, "'self'"},
      {"log1p", {{nullptr, 99, {}, 0}}, {x}, "99"},
      {"log1p", {text(nullptr)}, {x}, "null"},
      {"log1p", {dtype(OPLANE_INT8)}, {x}, "'input'"},
      {"log1p", {tensor(x)}, {}, "'outCount'"},
      {"log1p", {tensor(x)}, {x, x}, "out"},
      {"log1p_", {tensor(x)}, {x}, "'outCount'"},
      {"log1p_", {integer(1)}, {}, "'input'"},
      {"bitwiseOr", {tensor(x), tensor(x, "input")}, {x}, "twice"},
      {"complex", {tensor(x), tensor(x), dtype(OPLANE_COMPLEX64)}, {x}, "by name"},
      {"flip", {tensor(x), integers(nullptr, 1)}, {x}, "null"},
      {"flip", {tensor(x), integers(&one, SIZE_MAX)}, {x}, "length"},
  };
  for (const auto& [name, arguments, outs, mention] : calls) {
    EXPECT_EQ(run(name, arguments, outs), OPLANE_INVALID_ARGUMENT) << name << ", " << mention;
    EXPECT_THAT(oplaneGetLastError(), AllOf(StartsWith(name), HasSubstr(mention)));
  }
  EXPECT_EQ(run(nullptr, {}, {}), OPLANE_INVALID_ARGUMENT);
  EXPECT_THAT(data, ElementsAre(1));
}

TEST_F(CApi, OutsThatOverlapAreRefused) {
  std::vector<float> x = {3, 1, 2, 9, 7, 8}, y(4);
  const Tensor input(x, OPLANE_FLOAT32, {{2, 3}});
  const ArgumentList arguments = {tensor(input), integer(1, "dim")};
  const Tensor evens(y, OPLANE_FLOAT32, {{2}, {2}, 0});
  const Tensor odds(y, OPLANE_FLOAT32, {{2}, {2}, 1});
  const Tensor last_two(y, OPLANE_FLOAT32, {{2}, {1}, 2});

  EXPECT_EQ(run("aminmax", arguments, {evens, evens}), OPLANE_OVERLAP);
  EXPECT_EQ(run("aminmax", arguments, {evens, last_two}), OPLANE_OVERLAP);
  EXPECT_THAT(oplaneGetLastError(), StartsWith("aminmax: tensors 0 and 1 of 'outs' share memory"));
  EXPECT_EQ(run("split", {tensor(Tensor(x, OPLANE_FLOAT32)), integer(2)}, {evens, odds, last_two}),
            OPLANE_OVERLAP);
  EXPECT_THAT(y, Each(0));

  ASSERT_OK(run("aminmax", arguments, {evens, odds}));
  EXPECT_THAT(y, ElementsAre(1, 3, 7, 9));
}

TEST_F(CApi, OutsThatAreMovedOntoEachOtherAreRefused) {
  std::vector<int32_t> x = {1, 2, 3, 4}, first(2), second(2), both(4);
  const Tensor input(x, OPLANE_INT32), head(first, OPLANE_INT32), tail(second, OPLANE_INT32);
  const ArgumentList arguments = {tensor(input), integer(2)};
  const OplaneCall call = {"split", arguments.data(), arguments.size()};
  const Outs outs = {head, tail};
  const Plan plan(oplaneRunGetWorkspaceSize, &call, outs.data(), outs.size());

  ASSERT_OK(oplaneSetTensorData(head, &both[1], 8));
  ASSERT_OK(oplaneSetTensorData(tail, &both[0], 8));
  EXPECT_EQ(plan.run(oplaneRun), OPLANE_OVERLAP);
  EXPECT_EQ(plan.run(oplaneRun), OPLANE_OVERLAP) << "a refusal must not count as a check passed";
  EXPECT_THAT(both, Each(0));

  ASSERT_OK(oplaneSetTensorData(head, &both[2], 8));
  ASSERT_OK(plan.run(oplaneRun));
  EXPECT_THAT(both, ElementsAre(3, 4, 1, 2));
}

}  // namespace
}  // namespace oplane::capi_test
