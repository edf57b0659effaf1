#pragma once

#include "lowering/value.h"

namespace oplane::ops {

// The Kaiser window, from 1 - x^2 for x from -1 to 1.
Value kaiser(const Value& parabola, double beta);

}  // namespace oplane::ops
