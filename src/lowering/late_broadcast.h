#pragma once

#include <memory>

#include "executor/routine.h"
#include "kernels/kernel.h"

namespace oplane {

// Broadcasts along a late dimension: copies each input to its output, repeating one whose length is
// 1. With `finds_length` the outputs get the inputs' common length, and otherwise they have theirs.
std::unique_ptr<const Routine> make_late_broadcast(bool finds_length, Engine mover);

}  // namespace oplane
