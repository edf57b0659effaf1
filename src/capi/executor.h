// Phase 2 of the C API.
#pragma once

#include <oplane.h>

#include <memory>
#include <string>
#include <vector>

#include "capi/outputs.h"
#include "capi/tensor.h"
#include "executor/executor.h"

namespace oplane::capi {

// Stands where the executor of a single call has its operator's name.
inline constexpr char kChainName[] = "chain";

// The caller's tensor behind one external of a graph.
struct Slot {
  std::shared_ptr<Descriptor> tensor;
  // For messages: the first parameter that it was given to.
  std::string parameter;

  std::byte* address() const { return tensor->first_element(); }
};

// Runs an executor that was planned for the operator `name`.
OplaneStatus run_named(const char* name, void* workspace, uint64_t workspace_size,
                       OplaneExecutor* executor, OplaneStream* stream);

}  // namespace oplane::capi

struct OplaneExecutor {
  const char* name;
  oplane::Executor plan;
  std::vector<oplane::capi::Slot> slots;
  std::vector<oplane::capi::Output> outputs;
  // Where each slot was when last checked; kept here so that a run allocates nothing.
  std::vector<std::byte*> addresses;
  std::string explanation;

  // A multiple of the alignment, as aligned_alloc requires.
  uint64_t workspace_size() const {
    return oplane::round_up<uint64_t>(plan.workspace_size(), OPLANE_WORKSPACE_ALIGNMENT);
  }
};
