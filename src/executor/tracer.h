#pragma once

#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "executor/executor.h"

namespace oplane {

// Collects what both phases do, for the host's log and profiles. The host takes the events after a
// call has returned, so its callbacks never run inside one.
class Tracer final : public Observer {
 public:
  struct Event {
    std::string line;
    // Set for a step that ran; the times are nanoseconds on the monotonic clock.
    std::optional<StepInfo> step;
    int64_t start = 0;
    int64_t duration = 0;
  };

  bool enabled = false;

  void planned(const char* name, const Executor& executor, bool cached) {
    if (enabled) note_plan(name, executor, cached);
  }
  void before(const StepInfo& step) override;
  void after(const StepInfo& planned, bool was_emitted) override;

  // Like `after`, it loses events rather than fail a run that is over for lack of memory.
  void append(Tracer& other) noexcept;
  std::vector<Event> take() { return std::exchange(events_, {}); }

 private:
  void note_plan(const char* name, const Executor& executor, bool cached);

  std::vector<Event> events_;
  int64_t start_ = 0;
};

}  // namespace oplane
