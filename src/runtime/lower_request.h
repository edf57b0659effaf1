#pragma once

#include <span>

#include "lowering/recorder.h"
#include "runtime/request.h"

namespace oplane {

// `Recorder::record`, for a request. `views` stand for its operands in the graph.
Results lower_request(Recorder& recorder, const Operator& op, const Request& request,
                      std::span<const View> views, Variables* variables = nullptr);

}  // namespace oplane
