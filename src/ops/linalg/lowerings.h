// The lowerings that the records in operators.cpp name.
#pragma once

#include "lowering/family.h"

namespace oplane::ops {

// products.cpp
Lowering matmul, dot;

}  // namespace oplane::ops
