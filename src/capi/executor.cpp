#include "capi/executor.h"

#include <algorithm>
#include <functional>
#include <string_view>

#include "capi/logger.h"
#include "capi/status.h"
#include "capi/stream.h"
#include "executor/reach.h"

namespace oplane::capi {
namespace {

std::span<std::byte> checked_workspace(void* workspace, uint64_t size, uint64_t needed) {
  if (size < needed) {
    fail(Status::kWorkspaceTooSmall, "'workspaceSize' is {}; expected at least {}", size, needed);
  }
  if (needed == 0) return {};
  refuse_null(workspace, "workspace");
  const auto address = reinterpret_cast<uintptr_t>(workspace);
  if (address % OPLANE_WORKSPACE_ALIGNMENT != 0) {
    fail(Status::kInvalidArgument, "'workspace' is misaligned; expected a multiple of {}",
         int{OPLANE_WORKSPACE_ALIGNMENT});
  }
  if (needed > UINTPTR_MAX - address) {
    fail(Status::kOutOfMemory, "a workspace of {} bytes does not fit in memory", needed);
  }
  return {static_cast<std::byte*>(workspace), static_cast<size_t>(needed)};
}

void check_memory(const OplaneExecutor& executor, size_t index, std::span<std::byte> workspace) {
  const Slot& slot = executor.slots[index];
  const Descriptor& tensor = *slot.tensor;
  const Reach reach(executor.plan, index, tensor.capacity.offset);
  if (reach.bytes.empty()) return;
  if (tensor.data == nullptr) {
    fail(Status::kInvalidArgument, "'{}' has no memory; expected a call of oplaneSetTensorData",
         slot.parameter);
  }
  const auto [begin, end] = reach.bytes;
  if (!reach.fits(tensor.bytes)) {
    fail(Status::kIndexOutOfRange, "'{}' has {} bytes of memory; expected at least {}",
         slot.parameter, tensor.bytes, end);
  }
  const std::less<> precedes;
  if (!workspace.empty() && precedes(tensor.data + begin, workspace.data() + workspace.size()) &&
      precedes(workspace.data(), tensor.data + end)) {
    fail(Status::kOverlap, "'workspace' overlaps '{}'; expected memory of its own", slot.parameter);
  }
}

void run(OplaneExecutor& executor, void* memory, uint64_t size, OplaneStream* stream) {
  const std::span<std::byte> workspace = checked_workspace(memory, size, executor.workspace_size());
  for (size_t i = 0; i < executor.slots.size(); ++i) check_memory(executor, i, workspace);
  if (!std::ranges::equal(executor.slots, executor.addresses, {}, &Slot::address)) {
    require_apart(executor.outputs);
    std::ranges::transform(executor.slots, executor.addresses.begin(), &Slot::address);
  }
  submit(executor,
         {.addresses = executor.addresses,
          .layouts = {},
          .workspace = workspace.data(),
          .workspace_bytes = static_cast<int64_t>(workspace.size())},
         stream);
}

}  // namespace

OplaneStatus run_named(const char* name, void* workspace, uint64_t workspace_size,
                       OplaneExecutor* executor, OplaneStream* stream) {
  return guarded(name, [&] {
    const LogOnReturn log;
    const std::string_view planned = required(executor, "executor").name;
    if (planned != name) {
      fail(Status::kInvalidArgument, "'executor' was planned for {}; expected one for {}", planned,
           name);
    }
    run(*executor, workspace, workspace_size, stream);
  });
}

}  // namespace oplane::capi

using namespace oplane::capi;

OplaneStatus oplaneRun(void* workspace, uint64_t workspaceSize, OplaneExecutor* executor,
                       OplaneStream* stream) {
  const char* name = executor == nullptr ? __func__ : executor->name;
  return run_named(name, workspace, workspaceSize, executor, stream);
}

OplaneStatus oplaneExplainExecutor(OplaneExecutor* executor, const char** text) {
  return guarded(__func__, [&] {
    refuse_null(text, "text");
    std::string& explanation = required(executor, "executor").explanation;
    if (explanation.empty()) explanation = executor->plan.explain();
    *text = explanation.c_str();
  });
}

void oplaneDestroyExecutor(OplaneExecutor* executor) { delete executor; }
