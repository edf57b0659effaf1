#pragma once

#include "lowering/arguments.h"

namespace oplane::ops {

// A Scalar option that multiplies values of `dtype`.
Term coefficient(const Arguments& args, const char* name, DType dtype);

}  // namespace oplane::ops
