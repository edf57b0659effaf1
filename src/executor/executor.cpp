#include "executor/executor.h"

#include <cstring>

#include "core/allocation.h"
#include "core/cold.h"
#include "core/error.h"
#include "core/storage.h"
#include "executor/plan/planner.h"
#include "executor/run/footprints.h"
#include "executor/run/progress.h"

namespace oplane {
namespace {

OPLANE_COLD std::vector<View> row_major(const std::vector<View>& views) {
  std::vector<View> dense;
  dense.reserve(views.size());
  for (const View& view : views) dense.push_back(View::dense(view.dtype, view.shape, 0, view.late));
  return dense;
}

// Closes the gaps that a late inner dimension leaves.
[[gnu::noinline]] void pack(std::byte* data, const View& planned, const View& actual) {
  const size_t dim = planned.late.dim;
  const auto row = static_cast<size_t>(actual.shape.product(dim) * actual.width());
  const auto pitch = static_cast<size_t>(planned.shape.product(dim) * planned.width());
  const auto rows = static_cast<size_t>(actual.shape.product(0, dim));
  for (size_t i = 1; i < rows && row > 0; ++i) std::memmove(data + i * row, data + i * pitch, row);
}

}  // namespace

struct Executor::State {
  // The same graph, planned for memory that overlaps or is laid out in another way.
  struct Variant {
    Arrangement arrangement;
    Schedule schedule;
  };
  static constexpr size_t kMostVariants = 4;

  OPLANE_COLD State(Graph&& planned, std::vector<View>&& views, PlanOptions chosen)
      : graph(std::move(planned)),
        sources(std::move(views)),
        results(row_major(sources)),
        options(chosen),
        footprints(graph, sources, results),
        lengths(graph.lengths()) {}
  OPLANE_COLD ~State() = default;

  [[gnu::noinline]] Variant& variant_for(const Launch& launch) {
    const Arrangement& arrangement = footprints.arrangement_of(launch, results);
    for (const std::unique_ptr<Variant>& variant : variants) {
      if (variant && variant->arrangement == arrangement) return *variant;
    }
    return add_variant(arrangement);
  }

  OPLANE_COLD Variant& add_variant(const Arrangement& arrangement) {
    // The first is the plan that users see, and stays; the others take turns.
    const size_t index = variants[0] ? 1 + evictions++ % (kMostVariants - 1) : 0;
    count_allocations(variant_bytes, [&] {
      variants[index] = std::make_unique<Variant>(
          Variant{arrangement, plan(graph, sources, arrangement, options)});
    });
    if (index == 0) variant_bytes = 0;
    return *variants[index];
  }

  Progress start(const Launch& launch) {
    Schedule& schedule =
        (footprints.is_plain(launch) ? *variants[0] : variant_for(launch)).schedule;
    std::byte* workspace = launch.workspace;
    if (const int64_t needed = schedule.workspace_bytes; needed > launch.workspace_bytes) {
      if (!borrowed || borrowed.size() < needed) borrowed = Storage(needed);
      workspace = borrowed.data();
    }
    return {schedule, launch, workspace, lengths.data()};
  }

  // A little is kept for the next run.
  void give_back() {
    constexpr int64_t kMostKept = 64 << 10;
    if (borrowed && borrowed.size() > kMostKept) borrowed = {};
  }

  const Schedule& planned() const { return variants[0]->schedule; }

  Graph graph;
  std::vector<View> sources;
  std::vector<View> results;
  PlanOptions options;
  Footprints footprints;
  std::vector<size_t> lengths;
  std::array<std::unique_ptr<Variant>, kMostVariants> variants;
  size_t evictions = 0;
  // Of all but the first.
  size_t variant_bytes = 0;
  // For a variant that needs more than the launch's workspace.
  Storage borrowed;
  Progress progress;
};

OPLANE_COLD Executor::Executor(Graph graph, std::vector<View> results,
                               std::span<std::byte* const> addresses, PlanOptions options)
    : state_(std::make_shared<State>(std::move(graph), std::move(results), options)) {
  Launch launch;
  launch.addresses = addresses.first(std::min(addresses.size(), slots()));
  state_->variant_for(launch);
}

Executor::Executor(Executor&&) noexcept = default;
Executor& Executor::operator=(Executor&&) noexcept = default;
Executor::~Executor() = default;

int64_t Executor::workspace_size() const { return state_->planned().workspace_bytes; }
size_t Executor::slots() const { return state_->graph.slots(); }
size_t Executor::result_count() const { return state_->results.size(); }
const View& Executor::result(size_t index) const { return state_->results[index]; }
ByteRange Executor::reach(size_t slot) const { return state_->footprints.reach(slot); }
std::byte* Executor::contents_of(const View& constant) {
  return state_->graph.contents_of(constant);
}

OPLANE_COLD std::vector<StepInfo> Executor::steps() const {
  const Schedule& schedule = state_->planned();
  std::vector<StepInfo> infos = schedule.infos;
  for (size_t i = 0; i < infos.size(); ++i) {
    infos[i].is_emitted = schedule.steps[i].step->is_emitted();
  }
  return infos;
}

const std::vector<Region>& Executor::regions() const { return state_->planned().regions; }

OPLANE_COLD size_t Executor::cached_bytes() const {
  const Storage& borrowed = state_->borrowed;
  return state_->variant_bytes + (borrowed ? static_cast<size_t>(borrowed.size()) : 0);
}

OPLANE_COLD void Executor::free_cache() noexcept {
  for (size_t i = 1; i < State::kMostVariants; ++i) state_->variants[i].reset();
  state_->variant_bytes = 0;
  state_->borrowed = {};
}

void Executor::check_workspace(int64_t bytes) const {
  if (bytes < workspace_size()) {
    fail(Status::kWorkspaceTooSmall, "'workspace' has {} bytes; expected at least {}", bytes,
         workspace_size());
  }
}

[[gnu::flatten]] void Executor::run(const Launch& launch) {
  check_workspace(launch.workspace_bytes);
  State& state = *state_;
  try {
    state.start(launch).complete();
  } catch (...) {
    state.give_back();
    throw;
  }
  conclude(launch);
}

OPLANE_COLD void Executor::begin(const Launch& launch) {
  check_workspace(launch.workspace_bytes);
  state_->progress = state_->start(launch);
}

bool Executor::advance(int64_t work) {
  State& state = *state_;
  try {
    if (!state.progress.advance(work)) return false;
  } catch (...) {
    state.give_back();
    throw;
  }
  conclude(state.progress.launch());
  return true;
}

void Executor::conclude(const Launch& launch) {
  State& state = *state_;
  state.give_back();
  for (size_t i = 0; !state.lengths.empty() && i < state.results.size(); ++i) {
    const View& result = state.results[i];
    if (result.late && (launch.layouts.empty() || launch.layouts[i] == nullptr)) {
      pack(launch.addresses[slots() + i], result, actual(result));
    }
  }
}

View Executor::actual(const View& view) const {
  View found = view;
  if (view.late)
    found.shape[view.late.dim] = static_cast<int64_t>(state_->lengths[view.late.length]);
  found.late = {};
  return found;
}

OPLANE_COLD std::string Executor::explain() const {
  return describe_plan(steps(), regions(), workspace_size());
}

}  // namespace oplane
