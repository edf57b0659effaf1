#pragma once

#include "lowering/builder.h"

namespace oplane::ops {

// In int64 for integers, and otherwise in the dtype that arithmetic is done in or a wider one.
View running_sum(Builder& b, const View& input, size_t dim);

}  // namespace oplane::ops
