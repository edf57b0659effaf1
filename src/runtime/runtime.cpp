#include "runtime/runtime.h"

#include "core/cold.h"
#include "core/hash.h"
#include "runtime/finally.h"

namespace oplane {

// The lists that calls reuse would otherwise stay as long as the longest call made them.
void Runtime::read_request(Words words) {
  constexpr size_t kLongestKept = 1 << 13;
  if (request_.words().size() + reply_.handles().size() > kLongestKept) free_lists();
  request_.read(words, tensors_);
}

OPLANE_COLD void Runtime::free_lists() {
  request_ = {};
  reply_.free_lists();
  launcher_.free_lists();
  eager_.free_lists();
}

template <class Action>
Runtime::Handles Runtime::answer(Words words, const Action& action) {
  for (bool may_retry = true;; may_retry = false) {
    read_request(words);
    reply_.clear();
    try {
      action();
      return reply_.handles();
    } catch (const Error& error) {
      reply_.undo();
      if (error.status() != Status::kOutOfMemory || recording_ || !may_retry) throw;
    } catch (...) {
      reply_.undo();
      throw;
    }
    // The caches were freed before the storage was refused, but the call's own plan and lists lay
    // among them, and may have split the room that they left. Nothing has been written yet.
    free_lists();
    free_caches();
  }
}

Runtime::Handles Runtime::allocate(DType dtype, Words shape) {
  return answer(shape, [&] { reply_.add_new(View::dense(dtype, request_.dims())); });
}

OPLANE_COLD Handle Runtime::allocate_workspace(int64_t bytes) {
  Handle handle = 0;
  answer({}, [&] { handle = workspaces_.add(storages_.allocate(bytes)); });
  return handle;
}

Runtime::Handles Runtime::call(const Operator& op, Words arguments) {
  return answer(arguments, [&] {
    if (recording_) {
      recording_->call(op, request_, reply_);
    } else {
      eager_.call(op, request_);
    }
  });
}

OPLANE_COLD Runtime::Handles Runtime::begin_plan(Words inputs) {
  return answer(inputs,
                [&] { recording_ = std::make_unique<Recording>(platform_, request_, reply_); });
}

OPLANE_COLD Handle Runtime::finish_plan(Words results) {
  read_request(results);
  Plan plan = recording_->finish(request_);
  tracer_.planned("plan", plan.executor(), /*cached=*/false);
  return plans_.add(std::move(plan));
}

uint64_t Runtime::hash_layouts(Words tensors) const {
  uint64_t hash = 0;
  while (!tensors.empty()) {
    const wire::Item item = wire::take(tensors);
    if (!tensors_.contains(item.payload[0])) continue;  // Whatever comes next refuses it.
    const View& view = tensors_[item.payload[0]].view;
    hash = mixed(hash, view.rank() << 8 | static_cast<size_t>(view.dtype));
    for (size_t dim = 0; dim < view.rank(); ++dim) {
      hash = mixed(hash, static_cast<uint64_t>(view.shape[dim]));
      // A plan takes any stride that is never stepped along.
      if (view.shape[dim] > 1) hash = mixed(hash, static_cast<uint64_t>(view.strides[dim]));
    }
  }
  return hash >> 11;
}

template <class Start>
Runtime::Handles Runtime::launch(Handle plan, Handle workspace, Words inputs_and_outs,
                                 const Start& start) {
  return answer(inputs_and_outs, [&] {
    const Finally ending([this] { current_plan_ = nullptr; });
    current_plan_ = &plans_[plan];
    current_plan_->bind(request_, launcher_, reply_);
    start(current_plan_->executor(), workspace == 0 ? nullptr : &workspaces_[workspace]);
  });
}

Runtime::Handles Runtime::run(Handle plan, Handle workspace, Words inputs_and_outs) {
  return launch(plan, workspace, inputs_and_outs, [&](Executor& executor, const Storage* memory) {
    launcher_.run(executor, memory);
  });
}

Runtime::Handles Runtime::enqueue(Handle plan, Handle workspace, Words inputs_and_outs) {
  return launch(plan, workspace, inputs_and_outs, [&](Executor& executor, const Storage* memory) {
    backlog_.add(executor, launcher_, reply_, memory);
  });
}

OPLANE_COLD Executor* Runtime::idle_plan(Handle handle) const {
  if (!plans_.contains(handle)) return nullptr;
  Plan& plan = plans_[handle];
  return &plan == current_plan_ || plan.executor().is_shared() ? nullptr : &plan.executor();
}

OPLANE_COLD size_t Runtime::cached_bytes() const {
  size_t bytes = eager_.cached_bytes() + launcher_.spare_bytes() + storages_.spare_bytes() +
                 tensors_.spare_bytes() + plans_.spare_bytes() + workspaces_.spare_bytes();
  for (Handle handle = plans_.last(); handle > 0; --handle) {
    if (const Executor* plan = idle_plan(handle)) bytes += plan->cached_bytes();
  }
  return bytes;
}

OPLANE_COLD void Runtime::free_caches() noexcept {
  for (Handle handle = plans_.last(); handle > 0; --handle) {
    if (Executor* plan = idle_plan(handle)) plan->free_cache();
  }
  eager_.free_cache();
  launcher_.free_spare();
  storages_.free_spares();
  tensors_.free_spares();
  plans_.free_spares();
  workspaces_.free_spares();
}

}  // namespace oplane
