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

}  // namespace oplane
