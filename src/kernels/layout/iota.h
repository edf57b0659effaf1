#pragma once

#include "kernels/kernel.h"

namespace oplane::kernels {

// Shaped like a copy, but each uint32 that it writes is the source's address, which it never reads.
// The target's columns are dense.
CopyFunction iota(Engine engine);

}  // namespace oplane::kernels
