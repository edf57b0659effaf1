#pragma once

#include "kernels/kernel.h"

namespace oplane::kernels {

inline constexpr size_t kLongestRankedRow = 80;

// The rank that a stable sort gives each of `n` keys within its row of `length`. Up to three more
// keys are read, and as many more ranks written.
void rank_short_rows(size_t n, size_t length, const uint32_t* keys, uint32_t* ranks) noexcept;

// Puts each value at its rank in a row of `count`, if it is among those, and its
// position likewise. Either result may be null.
void place_by_rank(size_t n, size_t length, size_t count, const uint32_t* ranks,
                   const uint32_t* values, uint32_t* chosen, int64_t* positions) noexcept;

}  // namespace oplane::kernels
