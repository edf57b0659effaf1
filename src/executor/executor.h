#pragma once

#include <memory>
#include <span>
#include <string>
#include <vector>

#include "executor/graph.h"
#include "executor/launch.h"
#include "executor/plan_inputs.h"
#include "executor/step_info.h"

namespace oplane {

// A planned graph: constructing it is phase 1, and `run` is phase 2. One run at a time.
class Executor {
 public:
  // `results` are any views of the graph, which each run copies out. `addresses` are those of the
  // externals, if known (null if not): overlap that shows in them counts in the workspace size.
  Executor(Graph graph, std::vector<View> results, std::span<std::byte* const> addresses,
           PlanOptions options);
  Executor(Executor&&) noexcept;
  Executor& operator=(Executor&&) noexcept;
  ~Executor();

  // Another handle on the same plan, which keeps it alive for a queued run.
  Executor share() const { return Executor(state_); }
  bool is_shared() const { return state_.use_count() > 1; }

  int64_t workspace_size() const;
  void check_workspace(int64_t bytes) const;
  size_t slots() const;
  size_t result_count() const;
  // Row-major, at its capacity.
  const View& result(size_t index) const;
  // The bytes around a slot's address that a run touches. They exceed the tensor's own only if it
  // was seen through other strides.
  ByteRange reach(size_t slot) const;
  // The elements of one of the graph's constants, which may be changed between runs.
  std::byte* contents_of(const View& constant);

  // Allocates only the first time that the launch overlaps, or is laid out, unlike the plan.
  void run(const Launch& launch);
  // The same run in slices: `begin` does none of it, and `advance` does about `work` simple
  // operations, or one task if that is more, and says whether the run is over. The launch and what
  // it points to must last until then, or until either throws.
  void begin(const Launch& launch);
  bool advance(int64_t work);
  // `view` with its late dimension at the size that the last run found. A new result is packed:
  // after a run it is the row-major tensor of that shape.
  View actual(const View& view) const;

  // What earlier runs have left for later ones: plans for other overlaps, and their workspace.
  // Neither function may be called while a run is queued or under way.
  size_t cached_bytes() const;
  void free_cache() noexcept;

  std::vector<StepInfo> steps() const;
  const std::vector<Region>& regions() const;
  std::string explain() const;

 private:
  struct State;
  explicit Executor(std::shared_ptr<State> state) : state_(std::move(state)) {}

  void conclude(const Launch& launch);

  std::shared_ptr<State> state_;
};

}  // namespace oplane
