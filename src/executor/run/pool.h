#pragma once

#include <atomic>
#include <thread>
#include <vector>

#include "core/storage.h"
#include "executor/run/signal.h"
#include "executor/step.h"

namespace oplane {

// Threads that help a caller with the tasks of a step. The caller takes tasks too, so a helper that
// is slow to wake, or has not started yet, delays nothing.
class Pool final : public Workers {
 public:
  static constexpr size_t kMostThreads = 64;

  // Counting the caller's.
  explicit Pool(size_t threads);
  Pool(const Pool&) = delete;
  ~Pool();

  size_t threads() const { return threads_; }

  // While the pool is helping one caller, another works alone.
  void share(const Step& step, const Bindings& bindings, std::byte* scratch, size_t first,
             size_t last) noexcept override;

 private:
  struct Job {
    const Step& step;
    const Bindings& bindings;
    std::atomic<size_t> next;
    size_t last;
    // For `seats` helpers, each of which takes `pitch` bytes.
    Storage scratch{};
    size_t pitch = 0;
    size_t seats = 0;
    std::atomic<size_t> arrivals = 0;
  };

  void find_scratch(Job& job) const noexcept;
  // Returns how long the thread should spin for the others before it sleeps.
  int take_tasks(Job& job, std::byte* scratch) const;
  void serve();
  void announce();
  void stop();

  size_t threads_;
  Storage usual_scratch_;
  std::atomic<bool> is_taken_ = false;
  std::atomic<Job*> job_ = nullptr;
  // The helpers that may be looking at the job.
  std::atomic<size_t> busy_ = 0;
  Signal helpers_left_;

  std::atomic<uint32_t> news_ = 0;
  Signal news_came_;
  std::atomic<bool> is_stopping_ = false;
  std::vector<std::thread> helpers_;
};

}  // namespace oplane
