// The lowerings that the records in operators.cpp name.
#pragma once

#include "lowering/family.h"

namespace oplane::ops {

// softmax.cpp
Lowering softmax, log_softmax;

}  // namespace oplane::ops
