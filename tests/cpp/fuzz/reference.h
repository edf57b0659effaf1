// What a call should give: the same call, made in the plainest way.
#pragma once

#include <vector>

#include "fuzz/call.h"
#include "fuzz/memory.h"

namespace oplane::fuzz {

struct Expected {
  struct Result {
    // At its late length.
    Shape shape;
    // Row-major.
    std::vector<std::byte> elements;
  };

  OplaneStatus status = OPLANE_OK;
  // One for each of `targets_of`.
  std::vector<Result> results;
};

// The tensors that a call writes: its outs, or its input if it is in place.
std::vector<size_t> targets_of(const CallSpec& call);

// Plans afresh on the thread's platform, and runs with a separate copy of each argument, row-major
// outs and a zeroed workspace. Leaves `memory` alone.
Expected run_plainly(const CallSpec& call, const Memory& memory);

// Equal but for which NaN, or which nonzero byte of a bool.
bool same_value(DType dtype, const std::byte* a, const std::byte* b);

}  // namespace oplane::fuzz
