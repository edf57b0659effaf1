// The lowerings that the records in operators.cpp name.
#pragma once

#include "lowering/family.h"

namespace oplane::ops {

// sorting.cpp
Lowering sort, argsort, topk, median, nanmedian, quantile, nanquantile;

// statistics.cpp
Lowering kthvalue, mode;

// membership.cpp
Lowering isin, unique_consecutive;

// search.cpp
Lowering searchsorted;

// unique.cpp
Lowering unique;

}  // namespace oplane::ops
