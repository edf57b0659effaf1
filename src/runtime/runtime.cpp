#include "runtime/runtime.h"

namespace oplane {

template <class Action>
Runtime::Handles Runtime::answer(Words words, const Action& action) {
  reply_.clear();
  request_.read(words, tensors_);
  try {
    action();
  } catch (...) {
    reply_.undo();
    throw;
  }
  return reply_.handles();
}

Runtime::Handles Runtime::allocate(DType dtype, Words shape) {
  return answer(shape, [&] { reply_.add_new(View::dense(dtype, request_.dims())); });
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

[[gnu::cold]] Runtime::Handles Runtime::begin_plan(Words inputs) {
  return answer(inputs,
                [&] { recording_ = std::make_unique<Recording>(platform_, request_, reply_); });
}

[[gnu::cold]] Handle Runtime::finish_plan(Words results) {
  request_.read(results, tensors_);
  Plan plan = recording_->finish(request_);
  tracer_.planned("plan", plan.executor(), /*cached=*/false);
  return plans_.add(std::move(plan));
}

template <class Start>
Runtime::Handles Runtime::launch(Handle plan, Handle workspace, Words inputs_and_outs,
                                 const Start& start) {
  return answer(inputs_and_outs, [&] {
    Plan& chosen = plans_[plan];
    chosen.bind(request_, launcher_, reply_);
    start(chosen.executor(), workspace == 0 ? nullptr : &workspaces_[workspace]);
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

}  // namespace oplane
