// The lowerings that the records in operators.cpp name.
#pragma once

#include "lowering/family.h"

namespace oplane::ops {

// sorting.cpp
Lowering sort, argsort, topk, median, quantile;

// search.cpp
Lowering searchsorted;

// unique.cpp
Lowering unique;

}  // namespace oplane::ops
