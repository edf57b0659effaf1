#pragma once

#include <span>

#include "executor/graph.h"
#include "lowering/argument.h"
#include "lowering/operator.h"
#include "lowering/platform.h"

namespace oplane {

struct Call {
  const Operator& op;
  // One for each parameter of the signature, in its order. Absent ones take their defaults.
  std::span<const Argument> arguments;
  // Empty, or the tensor to write each result to. An in-place call names its input here.
  std::span<const View> outs;
  bool in_place = false;
};

// Checks a call, in the order missing, dtype, shape, and records its nodes. Without `outs` a result
// is a temporary or a view of an argument; with them it is the out, or for a late result the part
// of it that may be filled. On an Error, which names the operator, the nodes are as they were.
Results lower(Graph& graph, const Platform& platform, const Call& call);

// Writes each of `results`, which are any views of the graph, to its out by the rules of a call.
// All are read before any is written. It returns, and fails, as `lower` does with `outs`.
Results lower_outs(Graph& graph, const Platform& platform, Results results,
                   std::span<const View> outs);

}  // namespace oplane
