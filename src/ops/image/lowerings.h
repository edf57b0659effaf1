// The lowerings that the records in operators.cpp name.
#pragma once

#include "lowering/family.h"

namespace oplane::ops {

// interpolate.cpp
Lowering interpolate;

// nms.cpp
Lowering nms;

}  // namespace oplane::ops
