#pragma once

#include "kernels/kernel.h"

namespace oplane::kernels {

struct Hop {
  const Primitive* primitive;
  // The one of its kernels to apply.
  const MapKernel* kernel;
};

// The next conversion on the way from one dtype to a different one: apply it, and ask again from
// its `result` until that is `to`. Sharing hops keeps 240 pairs down to a few dozen kernels.
// A whole route rounds once, to nearest even. Floats become integers by truncating and saturating,
// NaN giving 0; integers wrap; complex numbers lose their imaginary part, except towards bool.
Hop cast_towards(DType from, DType to);

// One element along that route, so that a scalar rounds exactly as a tensor's element does.
// `result` may be `element`.
void cast_element(const void* element, DType from, DType to, void* result);

}  // namespace oplane::kernels
