#include "executor/tracer.h"

#include <ctime>
#include <new>

#include "core/format.h"

namespace oplane {
namespace {

int64_t now() {
  timespec time{};
  clock_gettime(CLOCK_MONOTONIC, &time);
  return int64_t{time.tv_sec} * 1'000'000'000 + time.tv_nsec;
}

}  // namespace

void Tracer::note_plan(const char* name, const Executor& executor, bool cached) {
  events_.emplace_back().line = format("phase 1: {}: {}, with a workspace of {} bytes", name,
                                       cached ? "cached" : "planned", executor.workspace_size());
  if (cached) return;
  for (const StepInfo& step : executor.steps()) {
    events_.emplace_back().line = format("phase 1: {}", step.to_string());
  }
}

void Tracer::before(const StepInfo& /*step*/) { start_ = now(); }

void Tracer::after(const StepInfo& planned, bool was_emitted) {
  const int64_t duration = now() - start_;
  const double microseconds = static_cast<double>(duration) / 1e3;
  try {
    StepInfo step = planned;
    step.is_emitted = was_emitted;
    events_.push_back(
        {format("phase 2: {} took {} µs", step.to_string(), microseconds), step, start_, duration});
  } catch (const std::bad_alloc&) {
    // The step has written its results, so losing the event is better than failing the call.
    return;
  }
}

void Tracer::append(Tracer& other) noexcept {
  try {
    for (Event& event : other.take()) events_.push_back(std::move(event));
  } catch (const std::bad_alloc&) {
    return;
  }
}

}  // namespace oplane
