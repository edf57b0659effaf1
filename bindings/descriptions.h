// What the wrapper reads rarely, as JSON.
#pragma once

#include <string>
#include <vector>

#include "executor/tracer.h"
#include "lowering/platform.h"

namespace oplane::bindings {

// In the order of the registry.
std::string describe_operators(const Platform& platform);
// Only what it takes to call them; see js/src/bridge/declarations.ts.
std::string declare_operators();
std::string describe_executor(const Executor& executor);
std::string describe_events(const std::vector<Tracer::Event>& events);

}  // namespace oplane::bindings
