#pragma once

#include "lowering/value.h"

namespace oplane::ops {

// sin(pi x) / (pi x), for float32 or float64.
Value sinc_of(const Value& x);

}  // namespace oplane::ops
