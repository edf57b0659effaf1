// The lowerings that the records in operators.cpp name.
#pragma once

#include "lowering/family.h"

namespace oplane::ops {

// indexing.cpp
Lowering index_select, gather, scatter, scatter_add;

// selection.cpp
Lowering masked_select, nonzero, masked_scatter;

}  // namespace oplane::ops
