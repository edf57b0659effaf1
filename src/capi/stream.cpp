#include "capi/stream.h"

#include <deque>
#include <exception>
#include <mutex>
#include <optional>
#include <utility>

#include "capi/status.h"
#include "capi/threads.h"
#include "executor/queue.h"

namespace oplane::capi {
namespace {

// The one queue behind all streams. Without threads, its runs happen when something waits for them.
class Dispatcher {
 public:
  static Dispatcher& instance() {
    static Dispatcher dispatcher;
    return dispatcher;
  }

  void push(QueuedRun& run) {
    if (kHasThreads) std::call_once(started_, [&] { thread_.emplace(queue_); });
    queue_.push(run);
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

struct Pending {
  Pending(const OplaneExecutor& executor, const Launch& launch, std::vector<View> written)
      : name(executor.op->name),
        outputs(executor.outputs),
        run(executor.plan, launch, std::move(written)) {}

  const char* name;
  std::vector<Output> outputs;
  std::shared_ptr<Pool> pool = chosen_pool();
  QueuedRun run;
};

}  // namespace
}  // namespace oplane::capi

using namespace oplane;
using namespace oplane::capi;

struct OplaneStream {
  std::deque<Pending> pending;
  const char* failed_operator = "";
  std::exception_ptr first_error;

  // Lets go of the runs that are over, and refreshes the shapes of their outputs.
  void collect() {
    for (; !pending.empty() && pending.front().run.is_over(); pending.pop_front()) {
      const Pending& done = pending.front();
      try {
        done.run.check();
        for (size_t i = 0; i < done.outputs.size(); ++i) {
          done.outputs[i].tensor->shape = done.run.late_views()[i].shape;
        }
      } catch (...) {
        if (first_error) continue;
        first_error = std::current_exception();
        failed_operator = done.name;
      }
    }
  }

  void finish() {
    if (!pending.empty()) Dispatcher::instance().wait(&pending.back().run);
    collect();
  }
};

void oplane::capi::submit(OplaneExecutor& executor, Launch launch, OplaneStream* stream) {
  launch.workers = chosen_pool().get();
  if (stream == nullptr) {
    Dispatcher::instance().wait(nullptr);
    executor.plan.run(launch);
    for (const Output& output : executor.outputs) {
      output.tensor->shape = executor.plan.actual(output.written).shape;
    }
    return;
  }

  stream->collect();
  std::vector<View> written;
  written.reserve(executor.outputs.size());
  for (const Output& output : executor.outputs) written.push_back(output.written);
  QueuedRun& run = stream->pending.emplace_back(executor, launch, std::move(written)).run;
  try {
    Dispatcher::instance().push(run);
  } catch (...) {
    stream->pending.pop_back();
    throw;
  }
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
  return guarded(stream->failed_operator, [&] {
    if (stream->first_error) std::rethrow_exception(std::exchange(stream->first_error, nullptr));
  });
}

void oplaneDestroyStream(OplaneStream* stream) {
  if (stream != nullptr) stream->finish();
  delete stream;
}
