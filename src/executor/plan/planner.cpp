#include "executor/plan/planner.h"

#include <algorithm>

#include "core/overlap.h"
#include "executor/plan/compile.h"
#include "executor/plan/workspace.h"

namespace oplane {
namespace {

StepInfo describe(const Fusion& fusion, const Stage& stage, const Draft& draft,
                  const std::vector<ExpressionId>& order) {
  std::vector<const Node*> nodes;
  if (stage.producer != nullptr) nodes.push_back(stage.producer);
  for (const Ranked& entry : in_order_of_recording(fusion, draft, order)) {
    const Node* node = fusion.expressions[entry.index].node;
    if (nodes.empty() || nodes.back() != node) nodes.push_back(node);
  }
  if (stage.routine != nullptr) nodes.push_back(stage.routine);

  StepInfo info;
  const auto say = [](const Label& label) { return std::pair(!label.is_mover, label.engine); };
  const Label* decisive = &nodes.front()->label;
  const Label* listed = nullptr;
  for (const Node* node : nodes) {
    const Label& label = node->label;
    info.primitives.push_back(node->name());
    // A call is listed once, however many nodes it has. Its casts and copies go by their own names.
    const bool is_own = std::string_view(label.name) == label.caller;
    if (!is_own || listed == nullptr || listed->call != label.call) info.ops.push_back(label.name);
    if (is_own) listed = &label;
    if (say(label) > say(*decisive)) decisive = &label;
  }
  info.engine = decisive->engine;
  info.reason = decisive->reason;

  if (stage.routine != nullptr && stage.routine->outputs.empty()) return info;
  const View& output =
      stage.routine != nullptr ? stage.routine->outputs[0] : stage.stores[0].target;
  info.dtype = output.dtype;
  info.shape = output.shape;
  return info;
}

class Scheduler {
 public:
  Scheduler(const Graph& graph, Draft& draft, const PlanOptions& options)
      : graph_(graph), draft_(draft), options_(options), region_of_(draft.buffers.size(), kUnseen) {
    schedule_.bases.resize(draft.buffers.size());
  }

  void add(Fusion& fusion, const Stage& stage) {
    std::vector<ExpressionId> order = evaluation_order(fusion, stage, draft_);
    schedule_.infos.push_back(describe(fusion, stage, draft_, order));
    for (const ExpressionId id : order) {
      const Expression& value = fusion.expressions[id];
      if (value.is_load() && !stage.is_handed(value.view)) touch(value.view);
    }
    for (const Store& store : stage.stores) touch(store.target);
    if (const Node* routine = stage.any_routine()) {
      for (const View& input : routine->inputs) touch(input);
    }
    if (stage.routine != nullptr) {
      for (const View& output : stage.routine->outputs) touch(output);
    }

    std::unique_ptr<Step> step = compile(fusion, stage, std::move(order), draft_, options_);
    for (const Store& store : stage.stores) {
      if (overlaps_itself(store.target)) step->chain_length = kOneChain;
    }
    const int64_t scratch = step->scratch_bytes + step->shared_bytes;
    scratch_regions_.push_back(scratch > 0 ? add_region(scratch, true) : kNoRegion);
    schedule_.steps.push_back({std::move(step), 0});
  }

  Schedule finish() && {
    schedule_.workspace_bytes = lay_out_workspace(schedule_.regions);
    const auto offset_of = [&](size_t region) {
      return region < kNoRegion ? static_cast<size_t>(schedule_.regions[region].offset) : 0;
    };
    for (size_t i = 0; i < scratch_regions_.size(); ++i) {
      schedule_.steps[i].scratch_offset = offset_of(scratch_regions_[i]);
    }
    for (Schedule::Place& temporary : schedule_.temporaries) {
      temporary.position = offset_of(region_of_[temporary.buffer]);
    }
    return std::move(schedule_);
  }

 private:
  static constexpr size_t kUnseen = SIZE_MAX;
  static constexpr size_t kNoRegion = SIZE_MAX - 1;

  size_t add_region(int64_t bytes, bool is_scratch) {
    const size_t step = schedule_.steps.size();
    schedule_.regions.push_back({0, bytes, step, step, is_scratch});
    return schedule_.regions.size() - 1;
  }

  void touch(const View& view) {
    const Buffer& buffer = draft_.buffers[view.buffer];
    if (buffer.kind == Buffer::Kind::kIota) return;
    schedule_.infos.back().bytes += view.unexpanded().bytes();

    size_t& region = region_of_[view.buffer];
    if (region < kNoRegion) schedule_.regions[region].last_step = schedule_.steps.size();
    if (region != kUnseen) return;
    region = kNoRegion;
    if (buffer.kind == Buffer::Kind::kExternal) {
      schedule_.externals.push_back({view.buffer, buffer.slot});
    } else if (buffer.kind == Buffer::Kind::kConstant) {
      schedule_.bases[view.buffer] = address_of(graph_.buffer_of(view).contents.data());
    } else {
      region = add_region(buffer.extent.end, false);
      schedule_.temporaries.push_back({view.buffer, 0});
    }
  }

  const Graph& graph_;
  Draft& draft_;
  const PlanOptions& options_;
  Schedule schedule_;
  std::vector<size_t> region_of_;
  std::vector<size_t> scratch_regions_;
};

}  // namespace

Schedule plan(const Graph& graph, std::span<const View> results, const Arrangement& arrangement,
              const PlanOptions& options) {
  Draft draft = make_draft(graph, results, arrangement, options.mover);
  Fusion fusion = fuse(draft, graph.lengths(), options);
  merge_stages(fusion, draft);
  Scheduler scheduler(graph, draft, options);
  for (const Stage& stage : fusion.stages) scheduler.add(fusion, stage);
  return std::move(scheduler).finish();
}

}  // namespace oplane
