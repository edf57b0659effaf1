// Routines of several phases, and those that fail after they have written.
#include <gtest/gtest.h>

#include <numeric>

#include "core/error.h"
#include "core/storage.h"
#include "executor/run/pool.h"
#include "executor/toy_graph.h"

namespace oplane::test {
namespace {

constexpr size_t kSize = 1 << 12;

// Running totals by doubling: phase p adds to each element the one 2^p before it, as the phase
// before left it. Any task that overtakes the end of a phase gives wrong totals.
class Doubling final : public Routine {
 public:
  explicit Doubling(uint32_t refused_total) : refused_total_(refused_total) {}

  const char* name() const override { return "doubling"; }
  bool can_fail_after_writing() const override { return true; }
  int64_t shared_bytes() const override { return kSize * sizeof(uint32_t); }
  // Dear enough to be shared between threads.
  int64_t cost_per_element() const override { return 1 << 10; }

  size_t start(Frame& /*frame*/) const override { return kTasks; }
  size_t next_phase(Frame& frame) const override { return frame.phase < kPhases ? kTasks : 0; }

  void run(Frame& frame, size_t first, size_t last) const noexcept override {
    uint32_t* const sides[] = {reinterpret_cast<uint32_t*>(frame.shared),
                               frame.outputs[0].as<uint32_t>()};
    uint32_t* const to = sides[frame.phase % 2];
    const uint32_t* const from =
        frame.phase == 0 ? frame.inputs[0].as<uint32_t>() : sides[1 - frame.phase % 2];
    const size_t distance = size_t{1} << frame.phase;
    for (size_t i = first * kSize / kTasks; i < last * kSize / kTasks; ++i) {
      to[i] = from[i] + (i >= distance ? from[i - distance] : 0);
    }
  }

  void finish(Frame& frame) const override {
    if (frame.outputs[0].as<uint32_t>()[kSize - 1] != refused_total_) return;
    fail(Status::kInvalidArgument, "the total is {}", refused_total_);
  }

 private:
  static constexpr size_t kPhases = 12;
  static constexpr size_t kTasks = 16;

  uint32_t refused_total_;
};

class Phases : public testing::Test, protected ToyGraph {
 protected:
  // Refuses an input of all ones.
  View totals_of(const View& x) {
    Node node;
    node.label.caller = "totals";
    node.routine = std::make_shared<Doubling>(kSize);
    node.inputs = {x};
    node.outputs = {graph.temporary(DType::kUInt32, x.shape)};
    graph.add(node);
    return node.outputs[0];
  }

  static std::byte* bytes_of(Words& words) { return reinterpret_cast<std::byte*>(words.data()); }

  // Runs on all ones, with `out_` in the second slot.
  void expect_refusal(Executor& executor, std::span<const View* const> layouts) {
    Words ones(kSize, 1);
    std::byte* const addresses[] = {bytes_of(ones), bytes_of(out_)};
    const Storage workspace(executor.workspace_size());
    try {
      executor.run({addresses, layouts, workspace.data(), workspace.size()});
      ADD_FAILURE() << "the run succeeded";
    } catch (const Error& error) {
      EXPECT_STREQ(error.what(), "totals: the total is 4096");
    }
    EXPECT_TRUE(out_ == Words(kSize, 7));
  }

  View x_ = input({kSize});
  Words out_ = Words(kSize, 7);
};

TEST_F(Phases, EachSeesAllOfTheOneBefore) {
  Words values(kSize);
  std::iota(values.begin(), values.end(), 3);
  std::vector<Words> expected = {values};
  std::partial_sum(values.begin(), values.end(), expected[0].begin());

  const View totals = totals_of(x_);
  Executor executor(graph, {totals}, {}, {});
  for (const int64_t slice : {int64_t{1}, int64_t{1} << 20, INT64_MAX}) {
    EXPECT_TRUE(execute(executor, {bytes_of(values)}, nullptr, slice) == expected) << slice;
#if !defined(__EMSCRIPTEN__) || defined(__EMSCRIPTEN_PTHREADS__)
    Pool pool(3);
    EXPECT_TRUE(execute(executor, {bytes_of(values)}, &pool, slice) == expected) << slice;
#endif
  }
}

TEST_F(Phases, AFailureLeavesAWrittenTensorAsItWas) {
  Node copy;
  copy.outputs = {input({kSize})};
  copy.feeds = {totals_of(x_)};
  graph.add(copy);
  Executor executor(graph, {}, {}, {});
  expect_refusal(executor, {});
}

TEST_F(Phases, AFailureLeavesTheCallersResultAsItWas) {
  const View totals = totals_of(x_);
  Executor executor(graph, {totals}, {}, {});
  EXPECT_EQ(executor.steps().size(), 1U) << "a new result needs no copy";
  const View* const layouts[] = {&executor.result(0)};
  expect_refusal(executor, layouts);
}

}  // namespace
}  // namespace oplane::test
