#include "capi/stream.h"

#include <exception>
#include <mutex>
#include <optional>
#include <string_view>
#include <utility>

#include "capi/logger.h"
#include "capi/status.h"
#include "capi/threads.h"
#include "executor/pending_runs.h"

namespace oplane::capi {
namespace {

// The one queue behind all streams. Without threads, its runs happen when something waits for them.
class Dispatcher {
 public:
  static Dispatcher& instance() {
    static Dispatcher dispatcher;
    return dispatcher;
  }

  // Starts the queue's thread, the first time.
  Queue& queue() {
    if (kHasThreads) std::call_once(started_, [&] { thread_.emplace(queue_); });
    return queue_;
  }

  // For `run` or, if it is null, for all.
  void wait(const QueuedRun* run) {
    if (queue_.is_idle()) return;
    if (kHasThreads) return thread_->wait(run);
    while (run != nullptr ? !run->is_over() : !queue_.is_idle()) queue_.advance(INT64_MAX);
  }

 private:
  Queue queue_;
  std::once_flag started_;
  std::optional<QueueThread> thread_;
};

// What a queued run still needs if the caller destroys its executor.
struct Held {
  const char* name;
  std::vector<Output> outputs;
  std::shared_ptr<Pool> pool;
};

// An executor's name replaces the operator's in a message. For a chain both are of use, so its
// errors are made anew, with the operator's name as part of their text.
void keeping_operator_name(const char* executor_name, const auto& action) {
  try {
    action();
  } catch (const Error& error) {
    if (executor_name != std::string_view(kChainName)) throw;
    throw Error(error.status(), error.what());
  }
}

}  // namespace
}  // namespace oplane::capi

using namespace oplane;
using namespace oplane::capi;

struct OplaneStream {
  PendingRuns<Held> pending;
  const char* failed_executor = "";
  std::exception_ptr first_error;

  // Lets go of the runs that are over, and refreshes the shapes of their outputs.
  void collect() {
    while (pending.can_collect()) {
      const auto done = pending.collect();
      const Held& held = done->held;
      log_collected(done->tracer);
      try {
        keeping_operator_name(held.name, [&] { done->run.check(); });
        for (size_t i = 0; i < held.outputs.size(); ++i) {
          held.outputs[i].tensor->shape = done->run.late_views()[i].shape;
        }
      } catch (...) {
        if (first_error) continue;
        first_error = std::current_exception();
        failed_executor = held.name;
      }
    }
  }

  void finish() {
    if (!pending.empty()) Dispatcher::instance().wait(&pending.newest());
    collect();
  }
};

void oplane::capi::submit(OplaneExecutor& executor, Launch launch, OplaneStream* stream) {
  launch.workers = chosen_pool().get();
  launch.observer = active_tracer();
  if (stream == nullptr) {
    Dispatcher::instance().wait(nullptr);
    keeping_operator_name(executor.name, [&] { executor.plan.run(launch); });
    for (const Output& output : executor.outputs) {
      output.tensor->shape = executor.plan.actual(output.written).shape;
    }
    return;
  }

  stream->collect();
  std::vector<View> written;
  written.reserve(executor.outputs.size());
  for (const Output& output : executor.outputs) written.push_back(output.written);
  stream->pending.add(Dispatcher::instance().queue(),
                      {executor.name, executor.outputs, chosen_pool()}, executor.plan, launch,
                      std::move(written));
}

OplaneStatus oplaneCreateStream(OplaneStream** stream) {
  return guarded(__func__, [&] {
    refuse_null(stream, "stream");
    *stream = new OplaneStream;
  });
}

OplaneStatus oplaneSynchronizeStream(OplaneStream* stream) {
  if (stream == nullptr) return OPLANE_OK;
  stream->finish();
  return guarded(stream->failed_executor, [&] {
    const LogOnReturn log;
    if (stream->first_error) std::rethrow_exception(std::exchange(stream->first_error, nullptr));
  });
}

void oplaneDestroyStream(OplaneStream* stream) {
  const LogOnReturn log;
  if (stream != nullptr) stream->finish();
  delete stream;
}
