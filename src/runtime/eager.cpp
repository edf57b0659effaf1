#include "runtime/eager.h"

namespace oplane {
namespace {

// Roughly what an executor keeps for each node and each buffer.
constexpr size_t kBytesPerPart = 1024;

size_t estimate_bytes(const Graph& graph) {
  size_t bytes = (graph.nodes().size() + graph.buffers().size()) * kBytesPerPart;
  for (const Buffer& buffer : graph.buffers()) bytes += buffer.contents.size();
  return bytes;
}

}  // namespace

void Eager::call(const Operator& op, const Request& request) {
  launcher_.clear();
  for (const Request::Operand& operand : request.operands()) launcher_.bind(*operand.tensor);

  key_.clear();
  key_.push_back(reinterpret_cast<uintptr_t>(&op));
  request.append_key(key_);
  PlannedCall* planned = cache_.find(key_);
  if (planned == nullptr) return plan_and_run(op, request);

  tracer_.planned(op.name, planned->executor, /*cached=*/true);
  add_results(planned->results, request);
  launcher_.run(planned->executor);
}

[[gnu::cold, gnu::noinline]] void Eager::plan_and_run(const Operator& op, const Request& request) {
  Graph graph;
  std::vector<View> views;
  for (const auto& [handle, tensor] : request.operands()) {
    views.push_back(graph.external(tensor->view, tensor->storage.size()));
  }

  std::vector<PlannedCall::Result> results;
  std::vector<View> computed;
  for (const View& view : request.lower(graph, platform_, op, views)) {
    const Buffer& buffer = graph.buffer_of(view);
    results.push_back({std::nullopt, view});
    if (buffer.kind == Buffer::Kind::kExternal) {
      results.back().operand = buffer.slot;
    } else {
      computed.push_back(view);
    }
  }
  // Views are not cached: they cost no planning, and their bounds depend on the storage.
  if (graph.nodes().empty() && computed.empty()) return add_results(results, request);

  const size_t bytes = estimate_bytes(graph) + key_.size() * sizeof(uint64_t);
  Executor executor(std::move(graph), std::move(computed), launcher_.addresses(),
                    plan_options(platform_));
  size_t next = 0;
  for (PlannedCall::Result& result : results) {
    if (!result.operand) result.view = executor.result(next++);
  }
  auto planned =
      std::make_unique<PlannedCall>(key_, std::move(executor), std::move(results), bytes);

  tracer_.planned(op.name, planned->executor, /*cached=*/false);
  add_results(planned->results, request);
  launcher_.run(planned->executor);
  cache_.insert(std::move(planned));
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
