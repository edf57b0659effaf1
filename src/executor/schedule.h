#pragma once

#include <memory>
#include <vector>

#include "executor/step.h"
#include "executor/step_info.h"

namespace oplane {

// What phase 1 decided: the steps, and where their memory is.
struct Schedule {
  struct Entry {
    std::unique_ptr<Step> step;
    size_t scratch_offset;
  };
  // A slot, or an offset in the workspace.
  struct Place {
    BufferId buffer;
    size_t position;
  };

  std::vector<Entry> steps;
  std::vector<StepInfo> infos;
  std::vector<Place> externals;
  std::vector<Place> temporaries;
  std::vector<Address> bases;
  std::vector<Region> regions;
  int64_t workspace_bytes = 0;
};

}  // namespace oplane
