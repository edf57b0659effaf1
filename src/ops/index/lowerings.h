// The lowerings that the records in operators.cpp name.
#pragma once

#include "lowering/family.h"

namespace oplane::ops {

// subscripts.cpp
Lowering index_without_tensors;

// advanced.cpp
Lowering index, index_put;

// indexing.cpp
Lowering index_select, gather, scatter, scatter_add;

// selection.cpp
Lowering masked_select, nonzero, masked_scatter;

}  // namespace oplane::ops
