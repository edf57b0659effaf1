#include "runtime/eager/planned_call.h"

#include <algorithm>

#include "runtime/lower_request.h"

namespace oplane {

PlannedCall::PlannedCall(const Platform& platform, const Operator& op, const Request& request,
                         std::span<std::byte* const> addresses) {
  Recorder recorder(platform);
  const Graph& graph = recorder.graph();
  std::vector<View> views;
  for (const auto& [handle, tensor] : request.operands()) {
    views.push_back(recorder.add_input(tensor->view, tensor->storage.size()));
  }

  std::vector<View> computed;
  for (const View& view : lower_request(recorder, op, request, views, &variables_)) {
    const Buffer& buffer = graph.buffer_of(view);
    results.push_back({std::nullopt, view});
    if (buffer.kind == Buffer::Kind::kExternal) {
      results.back().operand = buffer.slot;
    } else {
      computed.push_back(view);
    }
  }
  if (graph.nodes().empty() && computed.empty()) return;

  executor.emplace(std::move(recorder).finish(std::move(computed), addresses));
  if (!variables_.are_fixed()) numbers_.assign(request.numbers().begin(), request.numbers().end());
  size_t next = 0;
  for (Result& result : results) {
    if (!result.operand) result.view = executor->result(next++);
  }
}

PlannedCall::~PlannedCall() = default;

bool PlannedCall::assign(std::span<const uint64_t> numbers) {
  if (!variables_.assign(numbers, *executor)) return false;
  std::ranges::copy(numbers, numbers_.begin());
  return true;
}

}  // namespace oplane
