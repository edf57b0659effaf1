#pragma once

#include <atomic>
#include <condition_variable>
#include <mutex>

namespace oplane {

// Lets threads wait for a condition on atomics: first by spinning, and then asleep.
class Signal {
 public:
  void wait(int spins, const auto& holds) {
    for (; spins > 0 && !holds(); --spins) {
    }
    if (holds()) return;
    std::unique_lock lock(mutex_);
    ++sleepers_;
    wakeup_.wait(lock, holds);
    --sleepers_;
  }

  // Call it after the condition has become true. It costs nothing while no thread sleeps.
  void notify() {
    if (sleepers_ == 0) return;
    // Once the lock is had, a sleeper is past its test. Letting go first spares it a second wait.
    mutex_.lock();
    mutex_.unlock();
    wakeup_.notify_all();
  }

 private:
  std::atomic<size_t> sleepers_ = 0;
  std::mutex mutex_;
  std::condition_variable wakeup_;
};

}  // namespace oplane
