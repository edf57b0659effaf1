#pragma once

#include <span>

#include "core/view.h"

namespace oplane {

class Observer;
class Workers;

// The memory of one run.
struct Launch {
  // The first element of each of the graph's externals, and then of each result. They may
  // overlap, but for a new tensor.
  std::span<std::byte* const> addresses;
  // Empty, or one per result: null for a new row-major tensor with room for `result(i)`, else the
  // caller's tensor, with that shape and dtype. Offsets are ignored.
  std::span<const View* const> layouts;
  // Aligned to 16 bytes.
  std::byte* workspace = nullptr;
  int64_t workspace_bytes = 0;
  Observer* observer = nullptr;
  // A Pool, or null to run on the calling thread alone.
  Workers* workers = nullptr;
};

}  // namespace oplane
