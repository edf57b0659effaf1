// Reading the arguments that layers have in common.
#pragma once

#include "kernels/nn/window.h"
#include "lowering/family.h"

namespace oplane::ops {

// In the dtype that arithmetic is done in, without writing out what is expanded.
View widened(Builder& b, const View& x);

// A vector with an element for each channel, as it broadcasts over `trailing` dimensions after
// them.
View along_channels(View vector, size_t trailing);

// The dimensions that a window slides along: the digit in a name such as conv2d.
size_t spatial_rank(const Builder& b);

// The input, which has channels and `spatial` dimensions after them, and may have a batch before.
View batched_input(const Arguments& args, size_t spatial);
// A result with a batch, without it if the input had none.
View batched_like_input(const Arguments& args, const View& result);

// An option with a value for each spatial dimension, or one for all.
Dims per_dimension(const Arguments& args, const char* name, size_t spatial, int64_t lowest);

// [batch, channels, depth, height, width], with dense rows if that makes them quicker to read.
View as_volumes(Builder& b, View batch);
// The shape of the result that `axes` give, for a batch of that rank.
Dims windows_shape(const View& batch, int64_t channels, const kernels::Axes& axes);

// In bytes, and 0 where there is no second element.
ptrdiff_t byte_stride(const View& view, size_t dim);

}  // namespace oplane::ops
