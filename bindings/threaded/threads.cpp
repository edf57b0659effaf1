// What only the threaded module exports.
#include <emscripten/bind.h>
#include <emscripten/threading.h>

#include <climits>

#include "../instance.h"
#include "executor/run/pool.h"

namespace oplane::bindings {
namespace {

void* finished_word() {
  return const_cast<std::atomic<uint32_t>*>(&runtime->backlog().queue().finished());
}

// Takes `threads` workers that the wrapper has loaded: the pool's helpers, and one for the queue.
// They end when the wrapper terminates them. Returns the address of the count of finished runs,
// whose waiters are woken, or 0 if there is no memory for the threads.
uint32_t start_threads(int threads) noexcept {
  try {
    new QueueThread(runtime->backlog().queue(),
                    [] { emscripten_futex_wake(finished_word(), INT_MAX); });
    runtime->use_workers(*new Pool(threads));
    return reinterpret_cast<uintptr_t>(finished_word());
  } catch (...) {
    return 0;
  }
}

}  // namespace

EMSCRIPTEN_BINDINGS(oplane_threads) { emscripten::function("startThreads", &start_threads); }

}  // namespace oplane::bindings
