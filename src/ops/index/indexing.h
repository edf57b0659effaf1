// Indexing for other lowerings.
#pragma once

#include "lowering/builder.h"

namespace oplane::ops {

// The slices along `dim` that a vector of int32 or int64 indices names.
View selected(Builder& b, const View& input, size_t dim, View index);

}  // namespace oplane::ops
