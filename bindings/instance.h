#pragma once

#include "runtime/host_operators.h"
#include "runtime/runtime.h"

// See call_host.js. Only the main thread may call it.
extern "C" bool oplane_call_host(uint32_t ticket, std::byte* const* addresses);

namespace oplane::bindings {

// One of each for every instance of the module.
extern Runtime* runtime;
extern HostOperators* host_operators;

}  // namespace oplane::bindings
