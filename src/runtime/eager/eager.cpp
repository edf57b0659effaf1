#include "runtime/eager/eager.h"

#include "core/allocation.h"
#include "core/cold.h"
#include "runtime/finally.h"

namespace oplane {

[[gnu::flatten]] void Eager::call(const Operator& op, const Request& request) {
  launcher_.clear();
  for (const Request::NamedTensor& operand : request.operands()) launcher_.bind(*operand.tensor);

  const Finally ending([this] { end_call(); });
  current_ = cache_.find(key_.describe(op, request));
  const auto numbers = request.numbers();
  if (!numbers.empty() && !(current_ && current_->take(numbers))) {
    current_ = cache_.find(key_.add_numbers(request));
  }
  if (current_ == nullptr) return call_unplanned(op, request);
  run(op, *current_, request, /*cached=*/true);
}

void Eager::end_call() noexcept {
  const PlannedCall* const call = std::exchange(current_, nullptr);
  // A run on tensors that overlap in a new way has planned again.
  if (call != nullptr && call->bytes() != call->counted_bytes) cache_.recount(*call);
}

OPLANE_COLD void Eager::call_unplanned(const Operator& op, const Request& request) {
  if (op.has(kView)) {
    current_ = views_.find(key_.add_positions(request));
    if (current_ != nullptr) return add_results(current_->results, request);
  }

  std::unique_ptr<PlannedCall> planned;
  size_t bytes = 0;
  count_allocations(bytes, [&] {
    planned = std::make_unique<PlannedCall>(platform_, op, request, launcher_.addresses());
    CallKey::Span key = key_.whole();
    if (planned->executor) key = planned->has_variables() ? key_.general() : key_.exact();
    planned->key.assign(key.begin(), key.end());
  });
  planned->planned_bytes = bytes;
  run(op, *planned, request, /*cached=*/false);
  (planned->executor ? cache_ : views_).insert(std::move(planned));
}

void Eager::run(const Operator& op, PlannedCall& planned, const Request& request, bool cached) {
  add_results(planned.results, request);
  if (!planned.executor) return;
  tracer_.planned(op.name, *planned.executor, cached);
  launcher_.run(*planned.executor);
}

void Eager::add_results(const std::vector<PlannedCall::Result>& results, const Request& request) {
  for (const auto& [operand, view] : results) {
    if (!operand) {
      launcher_.bind(reply_.add_new(view));
      continue;
    }
    const auto& [handle, tensor] = request.operands()[*operand];
    if (!request.targets().empty() && !view.late) {
      reply_.add_existing(handle);
    } else {
      reply_.add_view(tensor->storage, view).view.offset += tensor->view.offset;
    }
  }
}

}  // namespace oplane
