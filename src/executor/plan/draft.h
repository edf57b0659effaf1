// The first pass of the planner: the graph, rewritten for the memory that it will run on.
#pragma once

#include <span>
#include <vector>

#include "executor/graph.h"

namespace oplane {

// All that a plan depends on besides its graph. The slots are the graph's and then the results'.
struct Arrangement {
  // Slots whose memory meets, where one of them is written, share a root.
  struct Alias {
    size_t root;
    int64_t distance;
    bool operator==(const Alias&) const = default;
  };

  // Empty if no slots meet.
  std::vector<Alias> aliases;
  // Of each result. Empty if all are row-major.
  std::vector<Dims> strides;

  bool operator==(const Arrangement&) const = default;
};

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

template <class AnyNode, class Visit>
void for_each_view(AnyNode& node, Visit visit) {
  for (auto* views : {&node.streams, &node.inputs, &node.outputs}) {
    for (auto& view : *views) visit(view);
  }
}

}  // namespace oplane
