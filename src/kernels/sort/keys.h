#pragma once

#include "kernels/kernel.h"

namespace oplane::kernels {

// Turns `n` keys back into elements of `dtype`, in place: one that kSortKey takes, or an unsigned
// one of their width. `is_inverted` says that their bits were flipped, for a descending order.
// Zeros and NaNs, whose keys do not tell their bits, are fetched from the `row` at their
// `positions`.
void restore_values(size_t n, DType dtype, bool is_inverted, const std::byte* row,
                    const uint32_t* positions, std::byte* keys, Engine engine) noexcept;

}  // namespace oplane::kernels
