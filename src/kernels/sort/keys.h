#pragma once

#include "kernels/kernel.h"

namespace oplane::kernels {

// From int32, int64, float32 and float64 to unsigned integers of the same width and order. The two
// zeros get one key, and every NaN gets the largest.
extern const MapKernels kSortKey;

// Turns `n` keys back into elements of `dtype`, in place: one of those above, or an unsigned one of
// their width. `is_inverted` says that their bits were flipped, for a descending order. Zeros and
// NaNs, whose keys do not tell their bits, are fetched from the `row` at their `positions`.
void restore_values(size_t n, DType dtype, bool is_inverted, const std::byte* row,
                    const uint32_t* positions, std::byte* keys, Engine engine) noexcept;

}  // namespace oplane::kernels
