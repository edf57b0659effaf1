// Runs that happen later, one at a time and in order. All streams feed one queue, so no two queued
// runs can race, whatever they share.
#pragma once

#include <atomic>
#include <condition_variable>
#include <mutex>
#include <optional>
#include <thread>
#include <vector>

#include "core/error.h"
#include "executor/executor.h"

namespace oplane {

// Whoever queues it keeps it, and the memory that it names, until it is over.
class QueuedRun {
 public:
  // Copies what `launch` points to, and refuses a workspace that is too small. The run gives each
  // of `late_views` its actual size.
  QueuedRun(const Executor& executor, const Launch& launch, std::vector<View> late_views);
  QueuedRun(const QueuedRun&) = delete;

  // Has no effect once it has started.
  void cancel();
  bool is_over() const { return state_ == State::kOver; }

  // Once it is over: throws its error, if it has one.
  void check() const;
  const std::vector<View>& late_views() const { return late_views_; }

 private:
  friend class Queue;
  enum class State : uint8_t { kWaiting, kCancelled, kRunning, kOver };

  // Whether there is nothing left to do.
  bool advance(int64_t work) noexcept;

  Executor executor_;
  std::vector<std::byte*> addresses_;
  std::vector<View> layouts_;
  std::vector<const View*> layout_pointers_;
  Launch launch_;
  std::vector<View> late_views_;
  std::atomic<State> state_ = State::kWaiting;
  Status status_ = Status::kOk;
  std::optional<Error> error_;
  QueuedRun* next_ = nullptr;
};

class Queue {
 public:
  void push(QueuedRun& run);
  // Does a slice of the first run; see Executor::advance. For one thread at a time.
  void advance(int64_t work);
  bool is_idle();

 private:
  friend class QueueThread;

  std::mutex mutex_;
  std::condition_variable changed_;
  QueuedRun* first_ = nullptr;
  QueuedRun* last_ = nullptr;
};

// Works through a queue, and sleeps while it is empty.
class QueueThread {
 public:
  // `on_finished` is called on that thread after each run.
  explicit QueueThread(Queue& queue, void (*on_finished)() = nullptr);
  QueueThread(const QueueThread&) = delete;
  // Finishes what is queued first.
  ~QueueThread();

  // Until `run` is over or, if it is null, all that is queued.
  void wait(const QueuedRun* run);

 private:
  bool wait_for_work();

  Queue& queue_;
  bool is_stopping_ = false;
  std::thread thread_;
};

}  // namespace oplane
