#include "executor/run/pool.h"

#include <algorithm>

#include "core/cold.h"
#include "core/error.h"

namespace oplane {
namespace {

// For each helper. Most steps need no more, and so allocate nothing.
constexpr int64_t kUsualScratch = 64 << 10;
constexpr int64_t kCacheLine = 64;
// About a tenth of a millisecond: the next step of a plan usually comes sooner than a wake-up.
constexpr int kSpins = 200'000;

}  // namespace

OPLANE_COLD Pool::Pool(size_t threads) : threads_(threads) {
  try {
    usual_scratch_ = Storage(kUsualScratch * static_cast<int64_t>(threads - 1));
    while (helpers_.size() + 1 < threads) helpers_.emplace_back([this] { serve(); });
  } catch (...) {
    stop();
    fail(Status::kOutOfMemory, "cannot start {} threads; ask for fewer", threads);
  }
}

OPLANE_COLD Pool::~Pool() { stop(); }

OPLANE_COLD void Pool::stop() {
  is_stopping_ = true;
  announce();
  for (std::thread& helper : helpers_) helper.join();
}

// More than the usual lasts only as long as the job, and is for no more helpers than it has work
// for. When memory is short, fewer of them take part.
void Pool::find_scratch(Job& job) const noexcept {
  const int64_t pitch = std::max(round_up(job.step.scratch_bytes, kCacheLine), kUsualScratch);
  const size_t chains = (job.last - job.next) / job.step.chain_length;
  job.pitch = static_cast<size_t>(pitch);
  for (job.seats = std::clamp<size_t>(chains, 1, threads_) - 1; job.seats > 0; job.seats /= 2) {
    try {
      job.scratch = pitch == kUsualScratch ? usual_scratch_
                                           : Storage(pitch * static_cast<int64_t>(job.seats));
      return;
    } catch (...) {
      continue;
    }
  }
}

void Pool::share(const Step& step, const Bindings& bindings, std::byte* scratch, size_t first,
                 size_t last) noexcept {
  if (is_taken_.exchange(true)) return step.run(bindings, scratch, first, last);
  Job job{step, bindings, first, last};
  find_scratch(job);
  job_ = &job;
  announce();
  const int spins = take_tasks(job, scratch);
  job_ = nullptr;
  helpers_left_.wait(spins, [&] { return busy_ == 0; });
  // While the pool is still taken, since the references to a storage are not counted atomically.
  job.scratch = {};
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

void Pool::serve() {
  for (uint32_t seen = news_; !is_stopping_; seen = news_) {
    ++busy_;
    int spins = kSpins;
    if (Job* const job = job_) {
      const size_t seat = job->arrivals++;
      if (seat < job->seats) spins = take_tasks(*job, job->scratch.data() + seat * job->pitch);
    }
    if (--busy_ == 0) helpers_left_.notify();
    news_came_.wait(spins, [&] { return news_ != seen; });
  }
}

}  // namespace oplane
