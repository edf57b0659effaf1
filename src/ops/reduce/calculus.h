#pragma once

#include "lowering/value.h"

namespace oplane::ops {

// Each element less the one before it along `dim`. For bools, whether they differ.
Value differences(const Value& x, size_t dim);

}  // namespace oplane::ops
