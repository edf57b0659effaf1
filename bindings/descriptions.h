// What the wrapper reads rarely, as JSON.
#pragma once

#include <string>
#include <vector>

#include "lowering/platform.h"
#include "runtime/tracer.h"

namespace oplane::bindings {

// In the order of the registry.
std::string describe_operators(const Platform& platform);
std::string describe_executor(const Executor& executor);
std::string describe_events(const std::vector<Tracer::Event>& events);

}  // namespace oplane::bindings
