#include <algorithm>

#include "core/overlap.h"
#include "executor/plan/compose.h"
#include "executor/plan/stage.h"

namespace oplane {
namespace {

// A node runs once for each view of its result, and this keeps stencils from growing exponentially.
constexpr size_t kMostClones = 4;
// A result this small is stored rather than computed again for each row that it is broadcast to.
constexpr int64_t kSmallResultBytes = 16 << 10;
constexpr int64_t kLargeDomain = 4096;
constexpr int64_t kManyRepeats = 4;
// The temporaries that one stage may keep waiting in the workspace, such as the terms of a sum.
constexpr ptrdiff_t kMostWaiting = 8;

// Goes through the nodes from last to first, so that each knows all the uses of its result.
class Fuser {
 public:
  // `is_piled` marks the buffers that are known to be stored and kept waiting.
  Fuser(const Draft& draft, size_t lengths, const PlanOptions& options,
        const std::vector<uint8_t>& is_piled)
      : draft_(draft),
        options_(options),
        is_piled_(is_piled),
        buffers_(draft.buffers.size()),
        is_length_used_(lengths),
        stage_at_(draft.nodes.size()) {}

  Fusion run() && {
    for (const Node& node : draft_.nodes) count_writes(node);
    for (const LengthId length : draft_.result_lengths) is_length_used_[length] = 1;
    for (size_t position = draft_.nodes.size(); position-- > 0;) {
      const Node& node = draft_.nodes[position];
      if (!is_used(node)) continue;
      for_each_view(node, [&](const View& view) {
        if (view.late) is_length_used_[view.late.length] = 1;
      });
      if (!(node.routine ? hand_on(node) : inline_into_uses(node))) add_stage(node, position);
    }
    for (ExpressionId id = 0; id < fusion_.expressions.size(); ++id) {
      const Expression& value = fusion_.expressions[id];
      if (value.is_load() && !draft_.is(Buffer::Kind::kConstant, value.view)) {
        stage_of(id).loads.push_back(id);
      }
    }
    std::ranges::reverse(fusion_.stages);
    return std::move(fusion_);
  }

 private:
  struct BufferState {
    size_t writers = 0;
    // The stored results that would have to wait in the workspace if computing it were put off.
    int64_t held_bytes = 0;
    size_t next_write = SIZE_MAX;
    bool must_be_in_memory = false;
    std::vector<ExpressionId> loads;
  };

  Stage& stage_of(ExpressionId id) {
    return fusion_.stages[stage_at_[fusion_.expressions[id].owner]];
  }

  bool is_surely_stored(const Node& node) const {
    return node.routine || is_piled_[node.outputs[0].buffer] != 0;
  }

  // Whether putting off a value would hold on to so much more than computing it that it is stored.
  bool frees_memory(BufferId buffer) const {
    return buffers_[buffer].held_bytes >= 2 * draft_.buffers[buffer].extent.end;
  }

  void count_writes(const Node& node) {
    int64_t held = 0;
    for (size_t i = 0; i < node.feeds.size(); ++i) {
      const BufferId buffer = node.feeds[i].buffer;
      if (i > 0 && buffer == node.feeds[i - 1].buffer) continue;
      held +=
          frees_memory(buffer) ? draft_.buffers[buffer].extent.end : buffers_[buffer].held_bytes;
    }
    for (const View& output : node.outputs) {
      ++buffers_[output.buffer].writers;
      if (!draft_.is(Buffer::Kind::kTemporary, output)) continue;
      buffers_[output.buffer].held_bytes = is_surely_stored(node) ? output.bytes() : held;
    }
  }

  bool is_used(const Node& node) const {
    if (node.sets_length && is_length_used_[*node.sets_length] != 0) return true;
    return std::ranges::any_of(node.outputs, [&](const View& output) {
      const BufferState& state = buffers_[output.buffer];
      return draft_.is(Buffer::Kind::kExternal, output) || state.must_be_in_memory ||
             !state.loads.empty();
    });
  }

  ExpressionId add_expression(const View& view, size_t owner) {
    fusion_.expressions.push_back({view, owner});
    return static_cast<ExpressionId>(fusion_.expressions.size() - 1);
  }

  ExpressionId load(const View& view, size_t owner) {
    // Looking at the latest few keeps planning linear.
    constexpr size_t kRecent = 8;
    std::vector<ExpressionId>& loads = buffers_[view.buffer].loads;
    for (size_t i = loads.size() - std::min(loads.size(), kRecent); i < loads.size(); ++i) {
      const Expression& earlier = fusion_.expressions[loads[i]];
      if (earlier.owner == owner && same_elements(earlier.view, view)) return loads[i];
    }
    loads.push_back(add_expression(view, owner));
    return loads.back();
  }

  void define(ExpressionId id, const Node& node, const View* feeds) {
    for (size_t i = 0; i < node.feeds.size(); ++i) {
      const ExpressionId operand = load(feeds[i], fusion_.expressions[id].owner);
      fusion_.expressions[id].operands[i] = operand;
    }
    fusion_.expressions[id].node = &node;
    fusion_.expressions[id].primitive = node.primitive;
    fusion_.expressions[id].arity = node.feeds.size();
    if (const auto engine = required_engine(node)) stage_of(id).engine = engine;
  }

  std::optional<Engine> required_engine(const Node& node) const {
    if (!options_.separate_engines || node.label.is_mover) return std::nullopt;
    return node.label.engine;
  }

  void add_stage(const Node& node, size_t position) {
    stage_at_[position] = fusion_.stages.size();
    Stage& stage = fusion_.stages.emplace_back();
    stage.position = position;
    stage.engine = required_engine(node);
    if (is_surely_stored(node)) next_stored_ = position;
    if (node.routine) {
      stage.routine = &node;
      for (const View& feed : node.feeds) stage.feeds.push_back(load(feed, position));
      for (const View& input : node.inputs) buffers_[input.buffer].must_be_in_memory = true;
    } else {
      stage.stores.push_back({add_expression(node.outputs[0], position), node.outputs[0]});
      define(stage.stores[0].value, node, node.feeds.data());
    }
    for (const View& output : node.outputs) buffers_[output.buffer].next_write = position;
  }

  // A reduction of several passes computes its input in each, and so needs no room for it.
  bool are_one_consumer(size_t first, size_t second) const {
    const Node& a = draft_.nodes[first];
    const Node& b = draft_.nodes[second];
    return first == second || (a.routine && b.routine && a.label.call == b.label.call);
  }

  bool is_worth_inlining(const Node& node, const BufferState& state) const {
    const View& output = node.outputs[0];
    const bool is_uniform = std::ranges::all_of(
        node.feeds, [](const View& feed) { return feed.unexpanded().size() == 1; });
    if (is_uniform && node.label.is_mover) return true;
    if (state.loads.size() > kMostClones) return false;
    if (is_uniform) return true;

    return std::ranges::all_of(state.loads, [&](ExpressionId id) {
      const Expression& use = fusion_.expressions[id];
      if (next_stored_ < use.owner && frees_memory(output.buffer)) return false;
      if (node.label.is_mover) return true;
      const int64_t domain = use.view.size();
      const bool is_repeated = domain > kLargeDomain && domain >= kManyRepeats * output.size() &&
                               output.bytes() <= kSmallResultBytes;
      return !is_repeated && are_one_consumer(use.owner, fusion_.expressions[state.loads[0]].owner);
    });
  }

  // Whether a stage reading `view` finds what the current node would have.
  bool is_unchanged_until(const Stage& stage, const View& view) const {
    const size_t next_write = buffers_[view.buffer].next_write;
    if (next_write != stage.position) return next_write > stage.position;
    return stage.routine == nullptr &&
           contact_between(view, stage.stores[0].target) != Contact::kTangled;
  }

  bool inline_into_uses(const Node& node) {
    const View& output = node.outputs[0];
    const BufferState& state = buffers_[output.buffer];
    if (!draft_.is_whole_temporary(output) || state.writers > 1 || state.must_be_in_memory ||
        !is_worth_inlining(node, state)) {
      return false;
    }

    const std::optional<Engine> engine = required_engine(node);
    composed_.clear();
    for (const ExpressionId id : state.loads) {
      const View& use = fusion_.expressions[id].view;
      const Stage& stage = stage_of(id);
      if (use.dtype != output.dtype || use.empty()) return false;
      if (engine && stage.engine && engine != stage.engine) return false;
      for (const View& feed : node.feeds) {
        const std::optional<View> view = compose(use, feed);
        if (!view || !is_unchanged_until(stage, *view)) return false;
        composed_.push_back(*view);
      }
    }
    for (size_t i = 0; i < state.loads.size(); ++i) {
      define(state.loads[i], node, &composed_[i * node.feeds.size()]);
    }
    return true;
  }

  // Whether a stage that follows the order of `use` meets each element of `output` once, in order.
  bool reads_once(const View& use, const View& output) const {
    return use.dtype == output.dtype && !use.late &&
           draft_.is_whole_temporary(use.permute(use.outermost_first()));
  }

  // Puts a routine off until the one elementwise stage that reads its results, and joins the two.
  bool hand_on(const Node& node) {
    if (!node.routine->hands_results_on()) return false;
    const View& output = node.outputs[0];
    const BufferState& state = buffers_[output.buffer];
    if (!draft_.is_whole_temporary(output) || state.writers > 1 || state.must_be_in_memory) {
      return false;
    }
    const Expression& use = fusion_.expressions[state.loads[0]];
    Stage& stage = stage_of(state.loads[0]);
    const auto is_same_use = [&](ExpressionId id) {
      const Expression& other = fusion_.expressions[id];
      return other.owner == use.owner && same_elements(other.view, use.view);
    };
    const auto stays = [&](const View& input) {
      return buffers_[input.buffer].next_write > stage.position;
    };
    const std::optional<Engine> engine = required_engine(node);
    if (stage.any_routine() != nullptr || (engine && stage.engine && engine != stage.engine) ||
        !reads_once(use.view, output) || !std::ranges::all_of(state.loads, is_same_use) ||
        !std::ranges::all_of(node.inputs, stays)) {
      return false;
    }
    stage.producer = &node;
    stage.handed = state.loads[0];
    if (engine) stage.engine = engine;
    for (const View& input : node.inputs) buffers_[input.buffer].must_be_in_memory = true;
    return true;
  }

  const Draft& draft_;
  const PlanOptions& options_;
  const std::vector<uint8_t>& is_piled_;
  Fusion fusion_;
  std::vector<BufferState> buffers_;
  std::vector<uint8_t> is_length_used_;
  std::vector<size_t> stage_at_;
  // The position of the next node that is surely stored.
  size_t next_stored_ = SIZE_MAX;
  std::vector<View> composed_;
};

// Marks the temporaries of the stages that load many, and says whether there were any.
bool mark_piles(const Fusion& fusion, const Draft& draft, std::vector<uint8_t>& is_piled) {
  bool has_pile = false;
  for (const Stage& stage : fusion.stages) {
    const auto is_temporary = [&](ExpressionId id) {
      return draft.is(Buffer::Kind::kTemporary, fusion.expressions[id].view);
    };
    if (std::ranges::count_if(stage.loads, is_temporary) <= kMostWaiting) continue;
    has_pile = true;
    for (const ExpressionId id : stage.loads) {
      if (is_temporary(id)) is_piled[fusion.expressions[id].view.buffer] = 1;
    }
  }
  return has_pile;
}

}  // namespace

ExpressionId Fusion::resolve(ExpressionId id) const {
  while (!expressions[id].is_load() && expressions[id].primitive == nullptr)
    id = expressions[id].operands[0];
  return id;
}

Contact contact_between(const View& a, const View& b) {
  if (a.buffer != b.buffer) return Contact::kNone;
  if (same_elements(a, b)) return overlaps_itself(a) ? Contact::kTangled : Contact::kAligned;
  return may_overlap(a, b) ? Contact::kTangled : Contact::kNone;
}

Fusion fuse(const Draft& draft, size_t lengths, const PlanOptions& options) {
  // That a value must be stored shows only after its readers have been moved into later stages.
  // If that piles up many, a second pass knows of them, and leaves the readers where they were.
  std::vector<uint8_t> is_piled(draft.buffers.size());
  Fusion fusion = Fuser(draft, lengths, options, is_piled).run();
  if (!mark_piles(fusion, draft, is_piled)) return fusion;
  return Fuser(draft, lengths, options, is_piled).run();
}

}  // namespace oplane
