#pragma once

#include "lowering/builder.h"

namespace oplane {

// For each of the `keys`, how many of the `sorted` ones in its row, or in their only row, are less,
// or with `right` not greater. Both are as `sort_keys` gives them, and the result is uint32.
View search_keys(Builder& builder, const View& sorted, const View& keys, bool right);

}  // namespace oplane
