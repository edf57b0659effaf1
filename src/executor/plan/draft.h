// The first pass of the planner: the graph, rewritten for the memory that it will run on.
#pragma once

#include <span>
#include <vector>

#include "executor/graph.h"
#include "executor/plan_inputs.h"

namespace oplane {

// Views that may share memory are in one buffer; a temporary that is overwritten whole becomes a
// new one; and a temporary that is only copied out is computed where the copy would put it.
struct Draft {
  std::vector<Buffer> buffers;
  std::vector<Node> nodes;
  // The results' late lengths, which are wanted even where a result has no elements.
  std::vector<LengthId> result_lengths = {};

  bool is(Buffer::Kind kind, const View& view) const { return buffers[view.buffer].kind == kind; }
  // Whether `view` is all of a temporary, in row-major order.
  bool is_whole_temporary(const View& view) const;
};

Draft make_draft(const Graph& graph, std::span<const View> results, const Arrangement& arrangement,
                 Engine mover);

}  // namespace oplane
