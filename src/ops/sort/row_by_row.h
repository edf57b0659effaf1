// Sorting and selection for many rows that need never be in memory together, such as the windows of
// a signal. A thread computes a few rows into its scratch, and finishes them there.
#pragma once

#include "ops/sort/order.h"

namespace oplane {

bool suits_row_by_row(const Builder& b, const View& rows);

// As `choose`, for such rows.
Chosen choose_row_by_row(Builder& builder, const View& rows, const Wanted& wanted);

}  // namespace oplane
