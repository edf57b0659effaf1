#pragma once

#include "kernels/kernel.h"

namespace oplane::kernels {

// A kernel with the bits of `second` applied to the result of `first`, which is its operand at
// `position`, or null. It takes the operands of `first` and then the other one of `second`. Cheap
// arithmetic is bound by loads and stores, and this keeps the value between them in a register.
MapFunction combined(MapFunction first, MapFunction second, size_t position);

}  // namespace oplane::kernels
