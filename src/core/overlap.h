#pragma once

#include "core/view.h"

namespace oplane {

// Whether both views name the same bytes at every index.
bool same_elements(const View& a, const View& b);

// False only if the views provably share no byte.
bool may_overlap(const View& a, const View& b);

// Whether two indices of the view name one element. Exact.
bool overlaps_itself(const View& view);

}  // namespace oplane
