#pragma once

#include <vector>

#include "executor/pending_runs.h"
#include "runtime/launcher.h"

namespace oplane {

// The runs that streams have queued and the host has not collected yet, oldest first. Each keeps
// its storages alive and pinned. Only the queue is shared with another thread.
class Backlog {
 public:
  Backlog(Tensors& tensors, Tracer& tracer);
  ~Backlog();

  Queue& queue() { return queue_; }

  // Queues what `launcher` has bound, whose results are in `reply`. `workspace` may be null.
  void add(const Executor& executor, const Launcher& launcher, const Reply& reply,
           const Storage* workspace);
  // `age` is 0 for the oldest.
  void cancel(size_t age) { pending_.at(age).cancel(); }
  bool can_collect() const { return pending_.can_collect(); }
  // Lets go of the oldest run, and either gives its late results their sizes or throws its error.
  void collect();

 private:
  struct Held {
    std::vector<Storage> storages;
    std::vector<Reply::Made> late_results;
  };

  Storage lend(int64_t bytes) const;

  Tensors& tensors_;
  Tracer& tracer_;
  Queue queue_;
  PendingRuns<Held> pending_;
  // Runs take turns, so one workspace serves all that brought none. It is lent until the last
  // run that needs most of it is collected, as the queue of a busy service may never be empty.
  Storage lent_workspace_;
  const QueuedRun* last_in_need_ = nullptr;
};

}  // namespace oplane
