// Selection by a mask, for other lowerings. The results are late.
#pragma once

#include "lowering/builder.h"

namespace oplane::ops {

// The elements of `values` where `mask` is true, in row-major order. The two broadcast.
View compacted(Builder& b, const View& values, const View& mask);

// The row-major uint32 positions at which `mask` is true.
View true_positions(Builder& b, const View& mask);

// The same as int64 coordinates, with a row for each.
View true_coordinates(Builder& b, const View& mask);

}  // namespace oplane::ops
