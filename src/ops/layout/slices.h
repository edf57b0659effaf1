// Parts of a tensor by Python's rules, for other lowerings.
#pragma once

#include <optional>

#include "core/view.h"

namespace oplane::ops {

using Bound = std::optional<int64_t>;

// start:end:step, which clamps its bounds.
View slice_of(const View& view, size_t dim, Bound start, Bound end, int64_t step);

// One position, which may count from the end.
View select_of(const View& view, size_t dim, int64_t index);

}  // namespace oplane::ops
