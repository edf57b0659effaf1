#include "executor/run/schedule.h"

#ifdef __SANITIZE_ADDRESS__
#include <sanitizer/asan_interface.h>
#endif

namespace oplane {
namespace {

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

void Schedule::run(const Launch& launch, std::byte* workspace, size_t* lengths) {
  for (const Place& place : externals) {
    bases[place.buffer] = address_of(launch.addresses[place.position]);
  }
  for (const Place& place : temporaries)
    bases[place.buffer] = address_of(workspace) + place.position;

  const Bindings bindings{bases.data(), lengths};
  for (size_t i = 0; i < steps.size(); ++i) {
    const WorkspaceGuard guard(*this, workspace, i);
    Step& step = *steps[i].step;
    std::byte* const scratch = pointer_to(address_of(workspace) + steps[i].scratch_offset);
    if (launch.observer != nullptr) launch.observer->before(infos[i]);
    const size_t tasks = step.start(bindings, scratch);
    if (tasks > 0) step.run(bindings, scratch, 0, tasks);
    step.finish(bindings, scratch);
    if (launch.observer != nullptr) launch.observer->after(infos[i]);
  }
}

}  // namespace oplane
