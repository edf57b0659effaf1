#pragma once

#include <span>

#include "lowering/call.h"
#include "runtime/request.h"

namespace oplane {

// `lower`, for a request. `views` stand for its operands in the graph.
Results lower_request(Graph& graph, const Platform& platform, const Operator& op,
                      const Request& request, std::span<const View> views,
                      Variables* variables = nullptr);

}  // namespace oplane
