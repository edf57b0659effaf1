#pragma once

#include "executor/launch.h"
#include "executor/schedule.h"

namespace oplane {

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
  // Of the current phase; 0 between steps.
  size_t tasks_ = 0;
};

}  // namespace oplane
