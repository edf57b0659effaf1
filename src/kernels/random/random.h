// Random numbers as functions of a position and a key. All inputs are uint64.
#pragma once

#include "kernels/kernel.h"

namespace oplane::kernels {

// (position, key): output `position` of the SplitMix64 generator whose state starts at `key`.
extern const MapKernels kRandomBits;
// (position, key, mask): the top 24 of those bits, masked, as a float32 in [0, 1).
extern const MapKernels kRandomFloat;
// (position, key, mask): the top 53, masked, as a float64 in [0, 1).
extern const MapKernels kRandomDouble;
// (position, key, low, count): one of `count` integers from `low`, all equally likely.
extern const MapKernels kRandomInteger;

}  // namespace oplane::kernels
