#include "runtime/eager/planned_call.h"

#include <algorithm>

#include "runtime/lower_request.h"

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
  bytes = estimate_bytes(graph) + results.size() * sizeof(Result);
  if (graph.nodes().empty() && computed.empty()) return;

  executor.emplace(std::move(recorder).finish(std::move(computed), addresses));
  if (!variables_.are_fixed()) numbers_.assign(request.numbers().begin(), request.numbers().end());
  size_t next = 0;
  for (Result& result : results) {
    if (!result.operand) result.view = executor->result(next++);
  }
}

PlannedCall::~PlannedCall() = default;

void PlannedCall::set_key(std::span<const uint64_t> words) {
  key.assign(words.begin(), words.end());
  bytes += words.size_bytes();
}

bool PlannedCall::assign(std::span<const uint64_t> numbers) {
  if (!variables_.assign(numbers, *executor)) return false;
  std::ranges::copy(numbers, numbers_.begin());
  return true;
}

}  // namespace oplane
