// Aliasing and views that random graphs seldom reach, held to the same standard.
#include <gtest/gtest.h>

#include <numeric>

#include "executor/toy_graph.h"

namespace oplane::test {
namespace {

// Runs with each input at its offset in one array of `size` words.
testing::AssertionResult runs_in_sequence(Executor& executor, const Graph& graph,
                                          const std::vector<View>& results, size_t size,
                                          const std::vector<size_t>& offsets) {
  const auto addresses_in = [&](Words& words) {
    std::vector<std::byte*> addresses;
    addresses.reserve(offsets.size());
    for (const size_t at : offsets) addresses.push_back(reinterpret_cast<std::byte*>(&words[at]));
    return addresses;
  };
  Words expected_memory(size);
  std::iota(expected_memory.begin(), expected_memory.end(), 1);
  Words memory = expected_memory;
  const std::vector<Words> expected = interpret(graph, results, addresses_in(expected_memory));
  if (execute(executor, addresses_in(memory)) == expected && memory == expected_memory) {
    return testing::AssertionSuccess();
  }
  return testing::AssertionFailure() << executor.explain();
}

class Hazards : public testing::Test, protected ToyGraph {};

TEST_F(Hazards, AnExpandedViewIsReadWholeBeforeItIsFilled) {
  const View rows = input({200}).expand({50, 200});
  const std::vector<View> results = {step(rows)};
  write(rows, scalar(7));
  Executor executor(graph, results, {}, {});
  EXPECT_TRUE(runs_in_sequence(executor, graph, results, 200, {0}));
}

TEST_F(Hazards, ASliceOfAFlattenedResultMayCrossItsRows) {
  constexpr int64_t kSize = 12;
  const View transposed = input({4, 3}).transpose(0, 1);
  const View flat = View::dense(DType::kUInt32, {kSize}, step(transposed).buffer);
  for (int64_t start = 0; start < kSize; ++start) {
    for (const int64_t stride : {1, 2, 5, -1, -3}) {
      for (int64_t count = 1, last = start; last >= 0 && last < kSize; ++count, last += stride) {
        const std::vector<View> results = {flat.narrow(0, start, count, stride)};
        Executor executor(graph, results, {}, {});
        ASSERT_TRUE(runs_in_sequence(executor, graph, results, kSize, {0}))
            << count << " from " << start << " by " << stride;
      }
    }
  }
}

TEST_F(Hazards, AReversedTargetOverlapsWhatLiesBeforeItsAddress) {
  constexpr size_t kLength = 3000;
  const View source = input({kLength});
  const View reversed = View::dense(DType::kUInt32, {kLength}).flip(0);
  write(graph.external(reversed, reversed.bytes()), step(source));
  Executor executor(graph, {}, {}, {});
  for (const size_t first : {kLength - 1, kLength, kLength + kLength / 2, 2 * kLength - 1}) {
    EXPECT_TRUE(runs_in_sequence(executor, graph, {}, 2 * kLength, {0, first})) << first;
  }
}

TEST_F(Hazards, EachNewOverlapBorrowsAsMuchAsItNeeds) {
  constexpr size_t kShort = 100;
  constexpr size_t kLong = 1 << 18;
  for (const int64_t length : {kShort, kLong}) {
    const View source = input({length});
    write(input({length}), source);
  }
  Executor executor(graph, {}, {}, {});
  constexpr size_t kRest = 2 * kShort;
  constexpr size_t kSize = kRest + 2 * kLong;
  EXPECT_TRUE(runs_in_sequence(executor, graph, {}, kSize, {0, 1, kRest, kRest + kLong}));
  EXPECT_TRUE(runs_in_sequence(executor, graph, {}, kSize, {0, kShort, kRest, kRest + 1}));
}

}  // namespace
}  // namespace oplane::test
