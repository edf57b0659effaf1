#include "runtime/eager/eager.h"

namespace oplane {
namespace {

// No value's part of a key starts with this, so a number is never taken for one more argument.
constexpr uint64_t kNumbersFollow = UINT64_MAX;

}  // namespace

[[gnu::flatten]] void Eager::call(const Operator& op, const Request& request) {
  launcher_.clear();
  for (const Request::NamedTensor& operand : request.operands()) launcher_.bind(*operand.tensor);

  key_.clear();
  key_.push_back(reinterpret_cast<uintptr_t>(&op));
  request.append_key(key_);
  PlannedCall* cached = cache_.find(key_.span());
  // A plan whose numbers are variables is kept without them, and any other with them.
  if (const auto numbers = request.numbers();
      !numbers.empty() && !(cached && cached->take(numbers))) {
    key_.push_back(kNumbersFollow);
    for (const uint64_t number : numbers) key_.push_back(number);
    cached = cache_.find(key_.span());
  }
  if (cached == nullptr) return call_unplanned(op, request);
  run(op, *cached, request, /*cached=*/true);
}

[[gnu::noinline]] void Eager::call_unplanned(const Operator& op, const Request& request) {
  // A view's bounds and alignment also depend on where its input lies in the storage.
  const size_t whole_key = key_.size();
  if (op.has(kView)) {
    for (const auto& [handle, tensor] : request.operands()) {
      key_.push_back(static_cast<uint64_t>(tensor->view.offset));
      key_.push_back(static_cast<uint64_t>(tensor->storage.size()));
    }
    if (const PlannedCall* cached = views_.find(key_.span()))
      return add_results(cached->results, request);
  }

  auto planned =
      std::make_unique<PlannedCall>(platform_, op, request, key_.span(), launcher_.addresses());
  run(op, *planned, request, /*cached=*/false);
  if (planned->executor) {
    planned->key.resize(whole_key - (planned->has_variables() ? 1 + request.numbers().size() : 0));
  }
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
