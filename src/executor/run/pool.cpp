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
  const int spins = take_tasks(job, scratch);
  job_ = nullptr;
  helpers_left_.wait(spins, [&] { return busy_ == 0; });
  is_taken_ = false;
}

// Long stretches first and short ones last, so that the threads end together.
int Pool::take_tasks(Job& job, std::byte* scratch) const {
  const size_t chain = job.step.chain_length;
  size_t stretches = 0;
  bool had_company = false;
  size_t first = job.next;
  while (first < job.last) {
    const size_t chains = std::max<size_t>((job.last - first) / chain / (2 * threads_), 1);
    const size_t last = first + chains * chain;
    if (!job.next.compare_exchange_weak(first, last)) continue;
    job.step.run(job.bindings, scratch, first, last);
    first = job.next;
    had_company |= first != last;
    ++stretches;
  }
  // If the others stood still all the while, they are waiting for this very core.
  return stretches > 1 && !had_company ? 0 : kSpins;
}

void Pool::announce() {
  ++news_;
  news_came_.notify();
}

void Pool::serve(size_t index) {
  for (uint32_t seen = news_; !is_stopping_; seen = news_) {
    ++busy_;
    Job* const job = job_;
    const int spins =
        job != nullptr ? take_tasks(*job, scratch_.data() + index * scratch_pitch_) : kSpins;
    if (--busy_ == 0) helpers_left_.notify();
    news_came_.wait(spins, [&] { return news_ != seen; });
  }
}

}  // namespace oplane
