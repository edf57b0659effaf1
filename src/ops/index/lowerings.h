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

// composites.cpp
Lowering take, take_along_dim, index_add, index_copy, index_fill, scatter_reduce, repeat_interleave;

// selection.cpp
Lowering masked_select, nonzero, masked_scatter;

}  // namespace oplane::ops
