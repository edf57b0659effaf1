// The lowerings that the records in operators.cpp name.
#pragma once

#include "lowering/family.h"

namespace oplane::ops {

// sorting.cpp
Lowering sort, argsort, topk, median, quantile;

// searching.cpp
Lowering searchsorted, unique;

}  // namespace oplane::ops
