// The generic pair, which reaches any operator by name.
#include <random>

#include "capi/fixture.h"
#include "ops/operator.h"

namespace oplane::capi_test {
namespace {

using testing::AllOf;
using testing::Each;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::StartsWith;

using ArgumentList = std::vector<OplaneArgument>;
using Outs = std::vector<OplaneTensor*>;

OplaneArgument tensor(const OplaneTensor* value, const char* name = nullptr) {
  return {name, OPLANE_ARGUMENT_TENSOR, {.tensor = value}, 0};
}

OplaneArgument integer(int64_t value) {
  return {nullptr, OPLANE_ARGUMENT_INT, {.integer = value}, 0};
}

OplaneArgument integers(const int64_t* values, size_t count) {
  return {nullptr, OPLANE_ARGUMENT_INTS, {.integers = values}, count};
}

OplaneArgument dtype(OplaneDType value, const char* name = nullptr) {
  return {name, OPLANE_ARGUMENT_DTYPE, {.dtype = value}, 0};
}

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
      {"log1p", {{nullptr, OPLANE_ARGUMENT_STRING, {.string = nullptr}, 0}}, {x}, "null"},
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

// Small tensors of any dtype and layout in one block of memory, so that they often overlap.
class RandomCalls : public CApi {
 protected:
  int64_t between(int64_t low, int64_t high) {
    return low + static_cast<int64_t>(random_() % static_cast<uint64_t>(high - low + 1));
  }

  OplaneTensor* any_tensor(OplaneDType type, const Shape& shape) {
    Layout layout = {shape, {}, between(24, 32)};
    if (between(0, 1) == 0) {
      for (size_t dim = 0; dim < shape.size(); ++dim) layout.strides.push_back(between(-4, 4));
    }
    return tensors_.emplace_back(memory_, type, layout);
  }

  OplaneArgument any_argument() {
    static constexpr int64_t kIntegers[] = {0, 1, -1, 2, INT64_MAX, INT64_MIN};
    const auto type = static_cast<OplaneDType>(between(OPLANE_BOOL, OPLANE_COMPLEX128));
    switch (between(0, 7)) {
      case 0:
        return integer(kIntegers[between(0, 5)]);
      case 1:
        return integers(kIntegers + between(0, 4), static_cast<size_t>(between(0, 2)));
      case 2:
        return dtype(type);
      default:
        Shape shape(static_cast<size_t>(between(0, 3)));
        for (int64_t& size : shape) size = between(0, 3);
        return tensor(any_tensor(type, shape));
    }
  }

  void try_call(const std::string& name) {
    tensors_.clear();
    for (double& value : memory_) value = static_cast<double>(between(-2, 2));
    ArgumentList arguments(static_cast<size_t>(between(1, 3)));
    for (OplaneArgument& argument : arguments) argument = any_argument();

    const OplaneCall call = {name.c_str(), arguments.data(), arguments.size()};
    OplaneTensorInfo info{};
    size_t count = 0;
    Outs outs;
    if (oplaneInferResults(&call, &info, 1, &count) == OPLANE_OK && !name.ends_with('_')) {
      const Shape shape = shape_of(info);
      const auto is_large = [](int64_t size) { return size > 3; };
      if (count != 1 || shape.size() > 3 || std::ranges::any_of(shape, is_large)) return;
      outs.push_back(any_tensor(info.dtype, shape));
    }

    const std::vector<double> before = memory_;
    if (run(call.name, arguments, outs) == OPLANE_OK) {
      ++successes_;
    } else {
      EXPECT_THAT(oplaneGetLastError(), StartsWith(name + ": "));
      EXPECT_EQ(memory_, before) << oplaneGetLastError();
    }
  }

  int successes() const { return successes_; }

 private:
  std::mt19937 random_{1};
  std::vector<double> memory_ = std::vector<double>(128);
  std::vector<Tensor> tensors_;
  int successes_ = 0;
};

TEST_F(RandomCalls, EveryOperatorRunsOrRefusesWithoutWriting) {
  for (const Operator* op : all_operators()) {
    for (int i = 0; i < 300; ++i) {
      try_call(op->name + std::string(op->has(kInPlace) && i % 2 == 0 ? "_" : ""));
    }
  }
  EXPECT_GT(successes(), 100);
}

}  // namespace
}  // namespace oplane::capi_test
