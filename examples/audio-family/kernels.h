#pragma once

#include <oplane/family.h>

namespace audio {

extern const oplane::Primitive kSoftClip;

// Of the `n - 1` pairs of neighbours among `n` samples, how many have just one below zero.
using CrossingsFunction = size_t (*)(size_t n, const float* samples) noexcept;
CrossingsFunction count_crossings(oplane::Engine engine);

}  // namespace audio
