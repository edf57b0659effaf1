// Phase 2 of the C API.
#pragma once

#include <oplane.h>

#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "capi/outputs.h"
#include "capi/tensor.h"
#include "executor/executor.h"
#include "lowering/operator.h"

namespace oplane::capi {

// The caller's tensor behind one external of a graph.
struct Slot {
  std::shared_ptr<Descriptor> tensor;
  std::string_view parameter;
  View view;

  std::byte* address() const { return tensor->first_element(); }
};

// Runs an executor that was planned for the operator `name`.
OplaneStatus run_named(const char* name, void* workspace, uint64_t workspace_size,
                       OplaneExecutor* executor, OplaneStream* stream);

}  // namespace oplane::capi

struct OplaneExecutor {
  const oplane::Operator* op;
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
