#include "executor/run/pool.h"

#include <algorithm>

#include "core/error.h"

namespace oplane {
namespace {

// Enough for any fused step, so that most runs allocate nothing.
constexpr int64_t kUsualScratch = 64 << 10;
constexpr int64_t kCacheLine = 64;
// About a tenth of a millisecond: the next step of a plan usually comes sooner than a wake-up.
constexpr int kSpins = 200'000;

}  // namespace

Pool::Pool(size_t threads) : threads_(threads) {
  reserve_scratch(kUsualScratch);
  try {
    for (size_t index = 0; index + 1 < threads; ++index) {
      helpers_.emplace_back([this, index] { serve(index); });
    }
  } catch (...) {
    stop();
    fail(Status::kOutOfMemory, "cannot start {} threads; ask for fewer", threads);
  }
}

Pool::~Pool() { stop(); }

void Pool::stop() {
  is_stopping_ = true;
  announce();
  for (std::thread& helper : helpers_) helper.join();
}

bool Pool::reserve_scratch(int64_t bytes) noexcept {
  if (scratch_ && bytes <= static_cast<int64_t>(scratch_pitch_)) return true;
  try {
    const int64_t pitch = round_up(bytes, kCacheLine);
    scratch_ = Storage(pitch * static_cast<int64_t>(threads_ - 1));
    scratch_pitch_ = static_cast<size_t>(pitch);
    return true;
  } catch (...) {
    return false;
  }
}

void Pool::share(const Step& step, const Bindings& bindings, std::byte* scratch, size_t first,
                 size_t last) noexcept {
  if (is_taken_.exchange(true)) return step.run(bindings, scratch, first, last);
  Job job{step, bindings, first, last};
  if (reserve_scratch(step.scratch_bytes)) {
    job_ = &job;
    announce();
  }
  take_tasks(job, scratch);
  job_ = nullptr;
  for (int spins = 0; busy_ != 0; spins = std::min(spins + 1, kSpins)) {
    if (spins == kSpins) std::this_thread::yield();
  }
  is_taken_ = false;
}

// Long stretches first and short ones last, so that the threads end together.
void Pool::take_tasks(Job& job, std::byte* scratch) const {
  size_t first = job.next;
  while (first < job.last) {
    const size_t chain = job.step.chain_length;
    const size_t chains = std::max<size_t>((job.last - first) / chain / (2 * threads_), 1);
    const size_t last = first + chains * chain;
    if (!job.next.compare_exchange_weak(first, last)) continue;
    job.step.run(job.bindings, scratch, first, last);
    first = job.next;
  }
}

void Pool::announce() {
  ++news_;
  if (sleepers_ == 0) return;
  const std::lock_guard lock(mutex_);
  wakeup_.notify_all();
}

void Pool::wait_for_news(uint32_t seen) {
  for (int spins = 0; spins < kSpins; ++spins) {
    if (news_ != seen) return;
  }
  std::unique_lock lock(mutex_);
  ++sleepers_;
  wakeup_.wait(lock, [&] { return news_ != seen; });
  --sleepers_;
}

void Pool::serve(size_t index) {
  for (uint32_t seen = news_; !is_stopping_; seen = news_) {
    ++busy_;
    if (Job* job = job_) take_tasks(*job, scratch_.data() + index * scratch_pitch_);
    --busy_;
    wait_for_news(seen);
  }
}

}  // namespace oplane
