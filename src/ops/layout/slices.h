// Parts of a tensor by Python's rules, for other lowerings.
#pragma once

#include <optional>

#include "core/view.h"

namespace oplane::ops {

using Bound = std::optional<int64_t>;

// start:end:step, which clamps its bounds.
View slice_of(const View& view, size_t dim, Bound start, Bound end, int64_t step);

// A diagonal of two distinct dimensions, as a new last one in their place.
View diagonal_of(const View& input, int64_t offset, size_t rows, size_t columns);

// One position, which may count from the end.
View select_of(const View& view, size_t dim, int64_t index);

}  // namespace oplane::ops
