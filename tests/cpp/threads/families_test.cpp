// Adding operators while another thread looks them up.
#include <thread>

#include "capi/arguments.h"
#include "capi/fixture.h"
#include "capi/threads.h"
#include "lowering/family.h"

namespace oplane {
namespace {

constexpr Operator kLatecomers[] = {
    {.name = "latecomer",
     .signature = "input: Tensor -> Tensor",
     .summary = "A copy of the input.",
     .lower = [](Builder&, const Arguments& arguments) -> Results { return {arguments.input()}; }},
};

}  // namespace
}  // namespace oplane

OPLANE_FAMILY(latecomers, oplane::kLatecomers);

namespace oplane::capi_test {
namespace {

TEST(Families, MayBeAddedWhileAnotherThreadPlans) {
  if (!capi::kHasThreads) GTEST_SKIP() << "this build has no threads";
  std::vector<float> data = {1};
  const Tensor x(data, OPLANE_FLOAT32);
  const OplaneArgument argument = tensor(x);
  const auto is_known = [&](const char* name) {
    const OplaneCall call = {name, &argument, 1};
    size_t count = 0;
    return oplaneInferResults(&call, nullptr, 0, &count) == OPLANE_OK;
  };

  std::thread adder([] { EXPECT_EQ(oplaneAddFamily(&oplane_family_latecomers), OPLANE_OK); });
  for (int i = 0; i < 100; ++i) EXPECT_TRUE(is_known("log1p"));
  adder.join();
  EXPECT_TRUE(is_known("latecomer"));
}

}  // namespace
}  // namespace oplane::capi_test
