#pragma once

#include <vector>

#include "executor/step_info.h"

namespace oplane {

// Gives each region an offset, such that those alive together are apart, and returns the bytes
// needed. The regions come in order of their first step.
int64_t lay_out_workspace(std::vector<Region>& regions);

}  // namespace oplane
