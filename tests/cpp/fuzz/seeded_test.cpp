// The fuzzer's trials on random inputs, which need no libFuzzer.
#include <gtest/gtest.h>

#include <cstdlib>
#include <iostream>
#include <random>

#include "fuzz/trial.h"
#include "lowering/registry.h"

namespace oplane::fuzz {
namespace {

class Seeded : public testing::TestWithParam<const Operator*> {};

TEST_P(Seeded, CallsKeepTheirPromises) {
  constexpr int kRuns = 8;
  constexpr int kMostTrials = 2000;
  std::ostream* const log = std::getenv("OPLANE_FUZZ_LOG") != nullptr ? &std::cerr : nullptr;
  const char* const chosen = std::getenv("OPLANE_SEED");
  const std::string seed = GetParam()->name + std::string(chosen != nullptr ? chosen : "");
  std::seed_seq sequence(seed.begin(), seed.end());
  std::mt19937 random(sequence);

  int runs = 0;
  std::vector<uint8_t> input(256);
  for (int trial = 0; trial < kMostTrials && runs < kRuns; ++trial) {
    for (uint8_t& byte : input) byte = static_cast<uint8_t>(random());
    Choices choices(input);
    if (try_operator(*GetParam(), choices, log) == Outcome::kRan) ++runs;
  }
  EXPECT_EQ(runs, kRuns) << "call.cpp seldom draws arguments that this operator accepts";
}

INSTANTIATE_TEST_SUITE_P(EveryOperator, Seeded,
                         testing::ValuesIn(registry().operators().begin(),
                                           registry().operators().end()),
                         [](const auto& each) { return each.param->name; });

}  // namespace
}  // namespace oplane::fuzz
