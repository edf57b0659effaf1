#pragma once

#include "core/error.h"
#include "core/view.h"

namespace oplane {

// Whether both views name the same bytes at every index.
bool same_elements(const View& a, const View& b);

// False only if the views provably share no byte.
bool may_overlap(const View& a, const View& b);

// Whether two indices of the view name one element. Exact.
bool overlaps_itself(const View& view);

// Refuses the `count` tensors of the argument `name` if `may_share(i, j)` holds for any two.
void require_apart(const char* name, size_t count, const auto& may_share) {
  for (size_t second = 1; second < count; ++second) {
    for (size_t first = 0; first < second; ++first) {
      if (!may_share(first, second)) continue;
      fail(Status::kOverlap,
           "tensors {} and {} of '{}' share memory; expected a separate place for each result",
           first, second, name);
    }
  }
}

}  // namespace oplane
