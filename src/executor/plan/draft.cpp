#include "executor/plan/draft.h"

#include <algorithm>

#include "core/overlap.h"

namespace oplane {
namespace {

using enum Buffer::Kind;

// Where a buffer's views go instead.
struct Move {
  BufferId buffer;
  int64_t distance;
};

std::vector<Move> no_moves(const Draft& draft) {
  std::vector<Move> moves(draft.buffers.size());
  for (size_t i = 0; i < moves.size(); ++i) moves[i].buffer = static_cast<BufferId>(i);
  return moves;
}

void relocate(const std::vector<Move>& moves, Node& node) {
  for_each_view(node, [&](View& view) {
    view.offset += moves[view.buffer].distance;
    view.buffer = moves[view.buffer].buffer;
  });
}

BufferId add_buffer(Draft& draft, Buffer::Kind kind, int64_t bytes, size_t slot = 0) {
  draft.buffers.push_back({kind, {0, bytes}, slot, {}});
  return static_cast<BufferId>(draft.buffers.size() - 1);
}

void copy_results(Draft& draft, size_t first_slot, std::span<const View> results,
                  const std::vector<Dims>& strides, Engine mover) {
  const auto copy = [&](const View& from, const View& to) {
    if (to.late) draft.result_lengths.push_back(to.late.length);
    if (to.empty()) return;
    Node& node = draft.nodes.emplace_back();
    node.label = {"viewCopy", "", mover, "the platform moves data there", true};
    node.feeds = {from};
    node.outputs = {to};
  };
  const auto like = [&](const View& view, Buffer::Kind kind, size_t slot = 0) {
    return View::dense(view.dtype, view.shape, add_buffer(draft, kind, view.bytes(), slot),
                       view.late);
  };

  // A result may be written over an input, so those that are inputs are all read first.
  std::vector<View> sources(results.begin(), results.end());
  for (View& source : sources) {
    if (!draft.is(kExternal, source)) continue;
    const View snapshot = like(source, kTemporary);
    copy(source, snapshot);
    source = snapshot;
  }
  for (size_t i = 0; i < sources.size(); ++i) {
    View target = like(sources[i], kExternal, first_slot + i);
    if (!strides.empty()) target.strides = strides[i];
    copy(sources[i], target);
  }
}

void join_aliases(Draft& draft, const std::vector<Arrangement::Alias>& aliases) {
  if (aliases.empty()) return;
  std::vector<Move> moves = no_moves(draft);
  std::vector<BufferId> buffer_in_slot;
  for (const Move& move : moves) {
    if (draft.buffers[move.buffer].kind == kExternal) buffer_in_slot.push_back(move.buffer);
  }
  for (size_t slot = 0; slot < aliases.size(); ++slot) {
    moves[buffer_in_slot[slot]] = {buffer_in_slot[aliases[slot].root], aliases[slot].distance};
  }
  for (Node& node : draft.nodes) relocate(moves, node);
}

bool is_copy(const Node& node) { return !node.routine && node.primitive == nullptr; }

// Whether `node` could update `target` where it lies, instead of its `copy`.
bool can_update(const Node& node, const View& copy, const View& target) {
  const auto overlaps = [&](const View& view) { return may_overlap(view, target); };
  return node.routine->updates_any_view() && !node.can_fail_after_writing() &&
         same_elements(node.outputs[0], copy) && std::ranges::none_of(node.feeds, overlaps) &&
         std::ranges::none_of(node.inputs, overlaps);
}

// A tensor that is copied out, perhaps updated by a routine, and copied straight back stays where
// it is. And a routine that can do without an output is spared one that nothing reads.
void spare_temporaries(Draft& draft) {
  std::vector<size_t> touches(draft.buffers.size());
  for (const Node& node : draft.nodes) {
    for_each_view(node, [&](const View& view) { ++touches[view.buffer]; });
  }
  for (size_t position = 0; position < draft.nodes.size(); ++position) {
    Node& node = draft.nodes[position];
    if (node.routine && node.routine->skips_empty_outputs()) {
      for (View& output : node.outputs) {
        if (touches[output.buffer] > 1) continue;
        output = View::dense(output.dtype, {0}, add_buffer(draft, kTemporary, 0));
      }
    }
    if (!is_copy(node) || node.outputs.empty() || !draft.is(kTemporary, node.outputs[0])) continue;
    const View& target = node.feeds[0];
    const View& copy = node.outputs[0];
    const size_t uses = touches[copy.buffer] - 1;
    if (uses == 0 || uses > 2 || position + uses >= draft.nodes.size()) continue;
    Node& update = draft.nodes[position + 1];
    Node& back = draft.nodes[position + uses];
    if (!is_copy(back) || !same_elements(back.feeds[0], copy) ||
        !same_elements(back.outputs[0], target)) {
      continue;
    }
    if (uses == 2) {
      if (!update.routine || !can_update(update, copy, target)) continue;
      update.outputs[0] = target;
    }
    node.outputs.clear();
    back.outputs.clear();
  }
}

// Gives a chain of in-place operators on a temporary the form of one that is not in place.
void rename_overwritten(Draft& draft) {
  std::vector<Move> moves = no_moves(draft);
  std::vector<uint8_t> is_written(moves.size());
  for (Node& node : draft.nodes) {
    for (const View& output : node.outputs) {
      if (is_written[output.buffer] != 0 && !node.updates_outputs &&
          draft.is_whole_temporary(output)) {
        moves[output.buffer].buffer = add_buffer(draft, kTemporary, output.bytes());
      }
      is_written[output.buffer] = 1;
    }
    relocate(moves, node);
  }
}

// The tensors in the first `guarded_slots` slots must be as they were if a routine fails.
void place_temporaries(Draft& draft, size_t guarded_slots) {
  struct History {
    size_t touches = 0;
    size_t last_write = 0;
    // How many routines can no longer fail once it is first written.
    size_t routines_before = SIZE_MAX;
  };
  std::vector<History> histories(draft.buffers.size());
  std::vector<size_t> routines_before;
  size_t routines = 0;
  for (const Node& node : draft.nodes) {
    if (node.routine) ++routines;
    for_each_view(node, [&](const View& view) { ++histories[view.buffer].touches; });
    const size_t settled = routines - (node.can_fail_after_writing() ? 1 : 0);
    for (const View& output : node.outputs) {
      History& history = histories[output.buffer];
      history.last_write = routines_before.size();
      history.routines_before = std::min(history.routines_before, settled);
    }
    routines_before.push_back(routines);
  }

  std::vector<Move> moves = no_moves(draft);
  for (size_t position = 0; position < draft.nodes.size(); ++position) {
    Node& node = draft.nodes[position];
    if (!is_copy(node) || node.outputs.empty()) continue;
    const View& from = node.feeds[0];
    const View& to = node.outputs[0];
    if (!draft.is_whole_temporary(from) || !draft.is(kExternal, to) || !to.is_contiguous() ||
        histories[to.buffer].touches > 1 || moves[from.buffer].buffer != from.buffer ||
        histories[from.buffer].last_write > position) {
      continue;
    }
    // A routine may refuse its data, and by then the caller's tensor must not have changed.
    const bool may_fail_later = histories[from.buffer].routines_before < routines_before[position];
    if (may_fail_later && draft.buffers[to.buffer].slot < guarded_slots) continue;
    moves[from.buffer] = {to.buffer, to.offset};
    node.outputs.clear();
  }
  for (Node& node : draft.nodes) relocate(moves, node);
}

}  // namespace

bool Draft::is_whole_temporary(const View& view) const {
  return is(kTemporary, view) && view.is_contiguous() &&
         view.bytes() == buffers[view.buffer].extent.end;
}

Draft make_draft(const Graph& graph, std::span<const View> results, const Arrangement& arrangement,
                 Engine mover) {
  Draft draft{{}, graph.nodes()};
  // The contents of constants stay in the graph, where the schedule reads them.
  for (const Buffer& buffer : graph.buffers()) {
    draft.buffers.push_back({buffer.kind, buffer.extent, buffer.slot, {}});
  }
  copy_results(draft, graph.slots(), results, arrangement.strides, mover);
  join_aliases(draft, arrangement.aliases);
  spare_temporaries(draft);
  rename_overwritten(draft);
  place_temporaries(draft, graph.slots() + (arrangement.guards_results ? results.size() : 0));
  return draft;
}

}  // namespace oplane
