// Operators that a program adds to the library's.
#include "lowering/family.h"

#include "capi/arguments.h"
#include "capi/fixture.h"
#include "kernels/primitives.h"

namespace oplane {
namespace {

Results cube(Builder& builder, const Arguments& arguments) {
  const View x = arguments.input();
  return {builder.map(kernels::kMul, {builder.map(kernels::kMul, {x, x}), x})};
}

constexpr Operator cube_named(const char* name) {
  return {.name = name,
          .signature = "input: Tensor -> Tensor",
          .summary = "The third power.",
          .dtypes = kFloats,
          .lower = cube};
}

constexpr Operator kPowers[] = {cube_named("cube")};
constexpr Operator kClashing[] = {cube_named("thirdPower"), cube_named("log1p")};
constexpr Operator kUnfinished[] = {{.name = "draft",
                                     .signature = "input: Tensor -> Tensor",
                                     .summary = "Nothing yet.",
                                     .lower = nullptr}};

}  // namespace
}  // namespace oplane

OPLANE_FAMILY(powers, oplane::kPowers);
OPLANE_FAMILY(clashing, oplane::kClashing);
OPLANE_FAMILY(unfinished, oplane::kUnfinished);

namespace oplane::capi_test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

OplaneStatus apply(const char* name, std::vector<float>& data) {
  const Tensor x(data, OPLANE_FLOAT32);
  const OplaneArgument argument = tensor(x);
  const OplaneCall call = {name, &argument, 1};
  OplaneTensor* const out = x;
  return Plan(oplaneRunGetWorkspaceSize, &call, &out, size_t{1}).run(oplaneRun);
}

TEST_F(CApi, AnAddedFamilyIsCallableByName) {
  std::vector<float> data = {2, -3};
  EXPECT_EQ(apply("cube", data), OPLANE_INVALID_ARGUMENT);
  ASSERT_OK(oplaneAddFamily(&oplane_family_powers));
  ASSERT_OK(apply("cube", data));
  EXPECT_THAT(data, ElementsAre(8, -27));
  EXPECT_EQ(oplaneAddFamily(&oplane_family_powers), OPLANE_INVALID_ARGUMENT);
}

TEST_F(CApi, AnOperatorWithoutALoweringIsRefused) {
  EXPECT_EQ(oplaneAddFamily(&oplane_family_unfinished), OPLANE_INVALID_ARGUMENT);
  EXPECT_THAT(oplaneGetLastError(), HasSubstr("'draft' with no lowering"));
}

TEST_F(CApi, AFamilyWithATakenNameAddsNothing) {
  EXPECT_EQ(oplaneAddFamily(&oplane_family_clashing), OPLANE_INVALID_ARGUMENT);
  EXPECT_THAT(oplaneGetLastError(), HasSubstr("'log1p', but that name is taken"));
  std::vector<float> data = {0};
  EXPECT_EQ(apply("thirdPower", data), OPLANE_INVALID_ARGUMENT);
  ASSERT_OK(apply("log1p", data));

  EXPECT_EQ(oplaneAddFamily(nullptr), OPLANE_INVALID_ARGUMENT);
  EXPECT_THAT(oplaneGetLastError(), HasSubstr("'family' is null"));
}

}  // namespace
}  // namespace oplane::capi_test
