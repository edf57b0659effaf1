#include <gtest/gtest.h>

#include <algorithm>
#include <random>
#include <set>

#include "core/error.h"
#include "executor/plan/workspace.h"
#include "executor/toy_graph.h"

namespace oplane::test {
namespace {

constexpr int64_t kFusedWorkspace = 64 << 10;

class Planner : public testing::Test, protected ToyGraph {
 protected:
  Executor plan(std::vector<View> results) { return {graph, std::move(results), {}, {}}; }

  // Each step's operators, joined by '+'.
  static std::vector<std::string> steps_of(const Executor& executor) {
    std::vector<std::string> steps;
    for (const StepInfo& step : executor.steps()) {
      std::string& names = steps.emplace_back();
      for (const char* name : step.ops) append_item(names, name, "+");
    }
    return steps;
  }

  using Steps = std::vector<std::string>;
  View x = input({2048, 2048});
  View y = input({2048, 2048});
};

TEST_F(Planner, FusesAChainThroughItsViews) {
  const Executor executor = plan({step(mix(step(x).transpose(0, 1), y.select(0, 3)).flip(1))});
  EXPECT_EQ(steps_of(executor), Steps{"step+mix+step"});
  EXPECT_LE(executor.workspace_size(), kFusedWorkspace);
}

TEST_F(Planner, FusesASharedValueAndSeveralResults) {
  const View shared = step(x);
  const Executor executor = plan({mix(shared, y), step(shared), mix(shared, shared)});
  EXPECT_EQ(steps_of(executor), Steps{"step+mix+step+mix"});
  EXPECT_LE(executor.workspace_size(), kFusedWorkspace);
}

TEST_F(Planner, FusesIntoARoutine) {
  const Executor executor = plan({odd_values(mix(step(x), y))});
  EXPECT_EQ(steps_of(executor), Steps{"step+mix+oddValues"});
  EXPECT_LE(executor.workspace_size(), kFusedWorkspace);
}

TEST_F(Planner, FusesInPlaceChains) {
  for (int i = 0; i < 200; ++i) write(x, mix(x, scalar(5)));
  const Executor executor = plan({});
  EXPECT_EQ(executor.steps().size(), 1U);
  EXPECT_LE(executor.workspace_size(), kFusedWorkspace);
}

TEST_F(Planner, DropsUnusedWork) {
  running_total(mix(x, y));
  EXPECT_EQ(steps_of(plan({step(y)})), Steps{"step"});
}

TEST_F(Planner, KeepsFewValuesAliveWhateverTheOrderOfRecording) {
  std::vector<View> terms;
  terms.reserve(5000);
  for (uint32_t i = 0; i < 5000; ++i) terms.push_back(mix(x, scalar(i)));
  View total = y;
  for (const View& term : terms) total = mix(term, total);
  const Executor executor = plan({total});
  EXPECT_EQ(executor.steps().size(), 1U);
  EXPECT_LE(executor.workspace_size(), kFusedWorkspace);
}

TEST_F(Planner, DoesNotPutOffWorkThatFreesMemory) {
  View total = running_total(y);
  for (int i = 0; i < 20; ++i) total = mix(total, running_total(x));
  EXPECT_LE(plan({total}).workspace_size(), 3 * x.bytes() + kFusedWorkspace);
}

TEST_F(Planner, CountsOverlapThatItKnowsOf) {
  const View small = input({1000});
  const View shifted = input({1000});
  write(shifted, small);
  Words memory(1001);
  auto* const first = reinterpret_cast<std::byte*>(memory.data());
  const std::vector<std::byte*> addresses = {nullptr, nullptr, first, first + 4};
  EXPECT_EQ(plan({}).workspace_size(), 0);
  EXPECT_GE(Executor(graph, {}, addresses, {}).workspace_size(), small.bytes());
}

TEST(Workspace, KeepsLiveRegionsApartAndStaysNearTheirPeak) {
  std::mt19937 random(1);
  for (const size_t count : {40U, 400U, 3000U}) {
    // A pipeline: most results go to the next step, and some skip ahead.
    std::vector<Region> regions;
    std::vector<int64_t> live(count + 10);
    for (size_t step = 0; step < count; ++step) {
      const size_t last = step + 1 + (random() % 5 == 0 ? random() % 8 : 0);
      regions.push_back({0, int64_t{4096} << (random() % 4), step, last});
      for (size_t at = step; at <= last; ++at) live[at] += regions.back().bytes;
    }
    const int64_t total = lay_out_workspace(regions);
    const int64_t peak = *std::ranges::max_element(live);
    EXPECT_LE(total, peak + peak / 10) << count;
    for (size_t i = 0; i < count; ++i) {
      const Region& a = regions[i];
      ASSERT_LE(a.offset + a.bytes, total);
      for (size_t j = i + 1; j < count && regions[j].first_step <= a.last_step; ++j) {
        const Region& b = regions[j];
        ASSERT_TRUE(a.offset + a.bytes <= b.offset || b.offset + b.bytes <= a.offset);
      }
    }
  }
}

TEST(Workspace, RefillsThousandsOfGaps) {
  // Every other region of the first half ends at one step, and the second half fits in their place.
  constexpr size_t kGaps = 5000;
  constexpr int64_t kBytes = 64;
  std::vector<Region> regions;
  regions.reserve(3 * kGaps);
  for (size_t i = 0; i < 2 * kGaps; ++i) regions.push_back({0, kBytes, 0, i % 2});
  for (size_t i = 0; i < kGaps; ++i) regions.push_back({0, kBytes, 1, 1});
  EXPECT_EQ(lay_out_workspace(regions), static_cast<int64_t>(2 * kGaps) * kBytes);

  std::set<int64_t> offsets;
  for (const Region& region : regions) {
    if (region.last_step == 1) offsets.insert(region.offset);
  }
  EXPECT_EQ(offsets.size(), 2 * kGaps);
}

}  // namespace
}  // namespace oplane::test
