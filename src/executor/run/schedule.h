#pragma once

#include <memory>
#include <vector>

#include "executor/executor.h"
#include "executor/run/step.h"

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

// One run of a schedule, and how far it has come.
class Progress {
 public:
  Progress() = default;
  // `workspace` is used instead of the launch's.
  Progress(Schedule& schedule, const Launch& launch, std::byte* workspace, size_t* lengths);

  const Launch& launch() const { return *launch_; }
  // The whole run, from its beginning.
  void complete();
  // See Executor::advance.
  bool advance(int64_t work);

 private:
  std::byte* scratch_of(const Schedule::Entry& entry) const;
  bool is_worth_sharing(const Step& step) const;
  // Returns the work that it did.
  int64_t advance_step(int64_t work);

  Schedule* schedule_ = nullptr;
  const Launch* launch_ = nullptr;
  std::byte* workspace_ = nullptr;
  Bindings bindings_{};
  size_t step_ = 0;
  size_t next_task_ = 0;
  size_t tasks_ = 0;
};

}  // namespace oplane
