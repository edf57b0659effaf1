#pragma once

#include "runtime/runtime.h"

namespace oplane::bindings {

// One runtime for each instance of the module.
extern Runtime* runtime;

}  // namespace oplane::bindings
