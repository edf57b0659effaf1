#pragma once

#include "lowering/builder.h"

namespace oplane {

// The p-norm over `dims`, as reduce.h takes them, for any `p` but 0. `x` has a dtype that
// arithmetic is done in, and the result is real and at least as wide.
View vector_norm(Builder& b, const View& x, double p, const Dims& dims);

// The dtype that a norm sees its input in: its own, or a wider one from `dtype` or `out`.
DType norm_dtype(const Arguments& args);

}  // namespace oplane
