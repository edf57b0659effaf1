#pragma once

#include "lowering/builder.h"
#include "ops/image/filter.h"

namespace oplane {

// Resizes [images, channels, height, width], with any strides and at least one element. Halves may
// give float32.
View resize_planes(Builder& builder, const View& images, const Stretch& height,
                   const Stretch& width, const Sampling& sampling);

}  // namespace oplane
