// What only the threaded module exports.
#include <emscripten/bind.h>
#include <emscripten/threading.h>

#include <atomic>
#include <climits>
#include <cmath>

#include "../heap.h"
#include "../instance.h"
#include "executor/emit/emitter.h"
#include "executor/run/pool.h"

namespace oplane::bindings {
namespace {

// Counts what the main thread must attend to: runs that are over, and questions. It waits for a
// change from the count that it last saw, so it misses none.
std::atomic<uint32_t> news;

// The host's callbacks and the caches belong to the main thread, so the queue's thread asks it.
struct Question {
  void (*action)(void* context);
  void* context;
  std::atomic<uint32_t> is_open;
} question;

void announce() {
  ++news;
  emscripten_futex_wake(&news, INT_MAX);
}

template <class Action>
void on_main_thread(Action action) {
  if (emscripten_is_main_runtime_thread()) return action();
  question.action = [](void* context) { (*static_cast<Action*>(context))(); };
  question.context = &action;
  question.is_open = 1;
  announce();
  while (question.is_open != 0) emscripten_futex_wait(&question.is_open, 1, INFINITY);
}

bool call_on_main_thread(uint32_t ticket, std::byte* const* addresses) {
  bool succeeded = false;
  on_main_thread([&] { succeeded = oplane_call_host(ticket, addresses); });
  return succeeded;
}

void answer() {
  question.action(question.context);
  question.is_open = 0;
  emscripten_futex_wake(&question.is_open, 1);
}

// Takes `threads` workers that the wrapper has loaded: the pool's helpers, and one for the queue.
// They end when the wrapper terminates them. Returns the address of `news`, or 0 if there is no
// memory for the threads.
uint32_t start_threads(int threads) noexcept {
  try {
    loop_host.has_shared_memory = true;
    host_operators->callback = call_on_main_thread;
    // The pool's helpers never allocate.
    make_room = [] { on_main_thread([] { free_caches(); }); };
    new QueueThread(runtime->backlog().queue(), announce);
    runtime->use_workers(*new Pool(threads));
    return reinterpret_cast<uintptr_t>(&news);
  } catch (...) {
    return 0;
  }
}

}  // namespace

EMSCRIPTEN_BINDINGS(oplane_threads) {
  using emscripten::function;
  function("startThreads", &start_threads);
  function("isAsked", +[]() -> uint32_t { return question.is_open; });
  function("answer", &answer);
}

}  // namespace oplane::bindings
