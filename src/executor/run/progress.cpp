#include "executor/run/progress.h"

#include <algorithm>

#ifdef __SANITIZE_ADDRESS__
#include <sanitizer/asan_interface.h>
#endif

namespace oplane {
namespace {

// About 0.1 ms, which is a few times what waking another thread costs.
constexpr int64_t kWorthSharing = 1 << 20;
constexpr int64_t kWorkPerStep = 1 << 10;

// Under AddressSanitizer, makes it an error for a step to touch any part of the workspace but the
// regions that are alive.
class WorkspaceGuard {
 public:
#ifdef __SANITIZE_ADDRESS__
  WorkspaceGuard(const Schedule& schedule, std::byte* workspace, size_t step)
      : workspace_(workspace), bytes_(static_cast<size_t>(schedule.workspace_bytes)) {
    ASAN_POISON_MEMORY_REGION(workspace_, bytes_);
    for (const Region& region : schedule.regions) {
      if (step < region.first_step || step > region.last_step) continue;
      ASAN_UNPOISON_MEMORY_REGION(workspace_ + region.offset, static_cast<size_t>(region.bytes));
    }
  }
  ~WorkspaceGuard() { ASAN_UNPOISON_MEMORY_REGION(workspace_, bytes_); }

 private:
  std::byte* workspace_;
  size_t bytes_;
#else
  WorkspaceGuard(const Schedule& /*schedule*/, std::byte* /*workspace*/, size_t /*step*/) {}
#endif
};

}  // namespace

Progress::Progress(Schedule& schedule, const Launch& launch, std::byte* workspace, size_t* lengths)
    : schedule_(&schedule),
      launch_(&launch),
      workspace_(workspace),
      bindings_{schedule.bases.data(), lengths} {
  for (const Schedule::Place& place : schedule.externals) {
    schedule.bases[place.buffer] = address_of(launch.addresses[place.position]);
  }
  for (const Schedule::Place& place : schedule.temporaries) {
    schedule.bases[place.buffer] = address_of(workspace) + place.position;
  }
}

std::byte* Progress::scratch_of(const Schedule::Entry& entry) const {
  return pointer_to(address_of(workspace_) + entry.scratch_offset);
}

void Progress::complete() {
  for (const Schedule::Entry& entry : schedule_->steps) {
    if (launch_->observer != nullptr || is_worth_sharing(*entry.step)) {
      for (const size_t current = step_; step_ == current;) advance_step(INT64_MAX);
      continue;
    }
    const WorkspaceGuard guard(*schedule_, workspace_, step_++);
    entry.step->run_whole(bindings_, scratch_of(entry));
  }
}

bool Progress::is_worth_sharing(const Step& step) const {
  return step.work >= kWorthSharing && launch_->workers != nullptr;
}

int64_t Progress::advance_step(int64_t work) {
  const WorkspaceGuard guard(*schedule_, workspace_, step_);
  Step* const step = schedule_->steps[step_].step.get();
  std::byte* const scratch = scratch_of(schedule_->steps[step_]);
  Observer* const observer = launch_->observer;
  if (tasks_ == 0) {
    if (observer != nullptr) observer->before(schedule_->infos[step_]);
    tasks_ = step->start(bindings_, scratch);
  }

  const size_t first = next_task_;
  size_t count = tasks_ - first;
  if (work < step->work && count > 1) {
    const int64_t per_task = divide_up(step->work, static_cast<int64_t>(tasks_));
    count =
        static_cast<size_t>(std::clamp(work / per_task, int64_t{1}, static_cast<int64_t>(count)));
  }
  next_task_ += count;
  const size_t chain = step->chain_length;
  if (count > chain && is_worth_sharing(*step) && first % chain == 0 && count % chain == 0) {
    launch_->workers->share(*step, bindings_, scratch, first, next_task_);
  } else if (count > 0) {
    step->run(bindings_, scratch, first, next_task_);
  }
  if (next_task_ < tasks_) return work;

  next_task_ = 0;
  if (tasks_ > 0) tasks_ = step->next_phase(bindings_, scratch);
  // A phase's share of the work is not known, so each counts for all of it.
  if (tasks_ > 0) return step->work + kWorkPerStep;

  step->finish(bindings_, scratch);
  if (observer != nullptr) {
    observer->after(schedule_->infos[step_], step->is_emitted());
  }
  ++step_;
  return step->work + kWorkPerStep;
}

bool Progress::advance(int64_t work) {
  while (step_ < schedule_->steps.size() && work > 0) work -= advance_step(work);
  return step_ == schedule_->steps.size();
}

}  // namespace oplane
