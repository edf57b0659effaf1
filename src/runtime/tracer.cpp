#include "runtime/tracer.h"

#include <ctime>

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

void Tracer::after(const StepInfo& step) {
  const int64_t duration = now() - start_;
  const double microseconds = static_cast<double>(duration) / 1e3;
  events_.push_back(
      {format("phase 2: {} took {} µs", step.to_string(), microseconds), step, start_, duration});
}

}  // namespace oplane
