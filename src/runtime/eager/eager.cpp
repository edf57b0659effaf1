#include "runtime/eager/eager.h"

namespace oplane {

[[gnu::flatten]] void Eager::call(const Operator& op, const Request& request) {
  launcher_.clear();
  for (const Request::NamedTensor& operand : request.operands()) launcher_.bind(*operand.tensor);

  PlannedCall* cached = cache_.find(key_.describe(op, request));
  const auto numbers = request.numbers();
  if (!numbers.empty() && !(cached && cached->take(numbers))) {
    cached = cache_.find(key_.add_numbers(request));
  }
  if (cached == nullptr) return call_unplanned(op, request);
  run(op, *cached, request, /*cached=*/true);
}

[[gnu::noinline]] void Eager::call_unplanned(const Operator& op, const Request& request) {
  if (op.has(kView)) {
    const PlannedCall* const cached = views_.find(key_.add_positions(request));
    if (cached != nullptr) return add_results(cached->results, request);
  }

  auto planned = std::make_unique<PlannedCall>(platform_, op, request, launcher_.addresses());
  if (planned->executor) {
    planned->set_key(planned->has_variables() ? key_.general() : key_.exact());
  } else {
    planned->set_key(key_.whole());
  }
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
