// What the wrapper reads rarely, as JSON.
#pragma once

#include <string>
#include <vector>

#include "executor/tracer.h"
#include "lowering/platform.h"

namespace oplane::bindings {

std::string describe_operator(const Platform& platform, const Operator& op);
// Their names and forms, in the order of the registry; see js/src/bridge/declarations.ts.
std::string declare_operators();
std::string describe_executor(const Executor& executor);
std::string describe_events(const std::vector<Tracer::Event>& events);

}  // namespace oplane::bindings
