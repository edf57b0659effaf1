#pragma once

#include <memory>
#include <utility>
#include <vector>

#include "executor/queue.h"
#include "executor/tracer.h"

namespace oplane {

// Runs that were queued and that their owner has not collected yet, oldest first. `Held` is what
// the owner keeps for each until then. The list belongs to one thread, and only the queue is
// shared.
template <class Held>
class PendingRuns {
 public:
  struct Pending {
    Pending(Held kept, const Executor& executor, const Launch& launch, std::vector<View> late_views)
        : held(std::move(kept)),
          run(executor, observed_by(tracer, launch), std::move(late_views)) {}

    Held held;
    // Takes the place of the launch's observer, which must not be called on the queue's thread.
    Tracer tracer;
    QueuedRun run;
  };

  // Queues a run, or throws and queues nothing. See QueuedRun's constructor.
  Pending& add(Queue& queue, Held held, const Executor& executor, const Launch& launch,
               std::vector<View> late_views) {
    Pending& added = *entries_.emplace_back(
        std::make_unique<Pending>(std::move(held), executor, launch, std::move(late_views)));
    queue.push(added.run);
    return added;
  }

  bool empty() const { return entries_.empty(); }
  // `age` is 0 for the oldest.
  QueuedRun& at(size_t age) { return entries_[oldest_ + age]->run; }
  QueuedRun& newest() { return entries_.back()->run; }

  bool can_collect() const { return !empty() && entries_[oldest_]->run.is_over(); }
  // Hands over the oldest, which must be over.
  std::unique_ptr<Pending> collect() {
    std::unique_ptr<Pending> collected = std::move(entries_[oldest_++]);
    if (2 * oldest_ >= entries_.size()) {
      entries_.erase(entries_.begin(), entries_.begin() + static_cast<ptrdiff_t>(oldest_));
      oldest_ = 0;
    }
    return collected;
  }

 private:
  static Launch observed_by(Tracer& tracer, Launch launch) {
    if (launch.observer != nullptr) launch.observer = &tracer;
    return launch;
  }

  // Those before `oldest_` are null. They are erased in batches, so that collecting takes constant
  // time on average.
  std::vector<std::unique_ptr<Pending>> entries_;
  size_t oldest_ = 0;
};

}  // namespace oplane
