#pragma once

#include "lowering/value.h"

namespace oplane::ops {

// `count` values in order from one float64 of rank 0 to another. The ends are exact, and so is a
// whole number between whole ends.
Value evenly_spaced(const Value& start, const Value& end, int64_t count);

}  // namespace oplane::ops
