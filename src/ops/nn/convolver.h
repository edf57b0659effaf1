#pragma once

#include "kernels/nn/window.h"
#include "lowering/builder.h"

namespace oplane::ops {

// Slides `weight`, which is [filters, channels / groups, taps...], over `batch`, which is
// [images, channels, sizes...], as `axes` say. Both are float32 or float64.
View convolve(Builder& b, const View& batch, const View& weight, int64_t groups,
              kernels::Axes axes);

}  // namespace oplane::ops
