// The module's exports, which js/src/bridge/native.ts documents. They take and return only numbers,
// since Embind's classes and `val` cost more than a small operator does.
#include <emscripten/bind.h>
#include <emscripten/em_macros.h>

#include <array>

#include "descriptions.h"
#include "executor/emit/emitter.h"
#include "heap.h"
#include "instance.h"
#include "lowering/registry.h"

// install_loop.js
extern "C" oplane::LoopHost::Outcome oplane_install_loop(size_t pointer, const uint8_t* module,
                                                         size_t bytes);

namespace oplane::bindings {

namespace {

std::array<double, 5 + 2 * kMaxRank> numbers;

uint32_t address_of(const void* pointer) { return reinterpret_cast<uintptr_t>(pointer); }

int reply_with(std::string json) {
  text = std::move(json);
  return 0;
}

int open(const std::string& platform, int default_float, int numbers_are_floats) {
  conventions = {static_cast<DType>(default_float), numbers_are_floats != 0};
  operators = registry().operators();
  runtime = new Runtime(platform_named(platform), heap_limit());
  make_room = free_caches;
  loop_host.install = oplane_install_loop;
  host_operators = new HostOperators(oplane_call_host);
  return 0;
}

int reserve(int length) {
  request.resize(length);
  request.shrink_to_fit();
  return 0;
}

int allocate(int dtype, int length) {
  return reply(runtime->allocate(static_cast<DType>(dtype), words(length)));
}

int allocate_workspace(double bytes) {
  return runtime->allocate_workspace(static_cast<int64_t>(bytes));
}

int define(const std::string& name) { return static_cast<int>(host_operators->intern(name)); }

int call_defined(int index, int length) {
  return reply(runtime->call((*host_operators)[index], words(length)));
}

int begin_plan(int length) { return reply(runtime->begin_plan(words(length))); }

int finish_plan(int length, int keeps_inputs) {
  const Handle plan = runtime->finish_plan(words(length));
  if (keeps_inputs == 0) runtime->plans()[plan].forget_inputs();
  return static_cast<int>(plan);
}

double hash_layouts(int length) {
  return static_cast<double>(runtime->hash_layouts(words(length)));
}

int enqueue(int plan, int workspace, int length) {
  return reply(runtime->enqueue(plan, workspace, words(length)));
}

// Under a millisecond for most steps.
void advance() { runtime->backlog().queue().advance(1 << 18); }

int collect() {
  runtime->backlog().collect();
  return 0;
}

int check_idle(int handle) {
  const Tensor& tensor = runtime->tensors()[handle];
  if (tensor.storage && tensor.storage.is_pinned()) refuse_busy("the tensor");
  return 0;
}

int describe_tensor(int handle) {
  const Tensor& tensor = runtime->tensors()[handle];
  const View& view = tensor.view;
  double* next = numbers.data();
  *next++ = static_cast<double>(view.dtype);
  *next++ = tensor.is_placeholder() ? 0 : address_of(tensor.data());
  *next++ = view.is_contiguous() ? 1 : 0;
  *next++ = view.late ? static_cast<double>(view.late.dim) : -1;
  *next++ = view.rank();
  for (size_t dim = 0; dim < view.rank(); ++dim) {
    *next++ = static_cast<double>(view.shape[dim]);
    *next++ = static_cast<double>(view.strides[dim]);
  }
  return 0;
}

int plan_to_json(int plan) {
  return reply_with(describe_executor(runtime->plans()[plan].executor()));
}

int operator_to_json(int index) {
  return reply_with(describe_operator(runtime->platform(), *operators[index]));
}

int declarations_to_json() { return reply_with(declare_operators()); }

int events_to_json() { return reply_with(describe_events(runtime->tracer().take())); }

double workspace_size(int plan) {
  return static_cast<double>(runtime->plans()[plan].executor().workspace_size());
}

}  // namespace

// The number in this name is the version of the interface: these exports, the imports, and the
// formats that pass through them. Raise it with any change to those, and INTERFACE_VERSION in
// js/src/bridge/native.ts with it. A name can be read even from a module that cannot be linked.
extern "C" EMSCRIPTEN_KEEPALIVE void oplane_interface_1() {}

EMSCRIPTEN_BINDINGS(oplane) {
  using emscripten::function;
  function("open", &Guarded<open>::call);
  function("reserve", &Guarded<reserve>::call);
  function("allocate", &Guarded<allocate>::call);
  function("allocateWorkspace", &Guarded<allocate_workspace>::call);
  function("define", &Guarded<define>::call);
  function("callDefined", &Guarded<call_defined>::call);
  function("beginPlan", &Guarded<begin_plan>::call);
  function("finishPlan", &Guarded<finish_plan>::call);
  function("enqueue", &Guarded<enqueue>::call);
  function("collect", &Guarded<collect>::call);
  function("checkIdle", &Guarded<check_idle>::call);
  function("describeTensor", &Guarded<describe_tensor>::call);
  function("describePlan", &Guarded<plan_to_json>::call);
  function("describeOperator", &Guarded<operator_to_json>::call);
  function("declareOperators", &Guarded<declarations_to_json>::call);
  function("takeEvents", &Guarded<events_to_json>::call);

  function("limitHeap", &limit_heap);
  function("advance", &advance);
  function("cancel", +[](int age) { runtime->backlog().cancel(age); });
  function("canCollect", +[]() -> int { return runtime->backlog().can_collect() ? 1 : 0; });
  function("hashLayouts", &hash_layouts);
  function("workspaceSize", &workspace_size);
  function("endPlan", +[] { runtime->end_plan(); });
  function("trace", +[](int enabled) { runtime->tracer().enabled = enabled != 0; });
  function("tensorCount", +[]() -> uint32_t { return runtime->tensors().size(); });
  function("byteCount", +[]() -> uint32_t { return runtime->bytes(); });
  function("cachedByteCount", +[]() -> uint32_t { return runtime->cached_bytes(); });
  function("resultCount", +[]() -> uint32_t { return results.size(); });
  function("resultsAddress", +[] { return address_of(results.data()); });
  function("requestAddress", +[] { return address_of(request.data()); });
  function("numbersAddress", +[] { return address_of(numbers.data()); });
  function("textAddress", +[] { return address_of(text.c_str()); });
  function(
      "errorAddress", +[] {
        return address_of(last_error ? last_error->what()
                                     : "out of memory; dispose of tensors that are no longer "
                                       "needed, or make them inside a scope");
      });
}

}  // namespace oplane::bindings
