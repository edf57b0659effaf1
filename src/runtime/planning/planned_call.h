#pragma once

#include <optional>
#include <span>
#include <vector>

#include "ops/platform.h"
#include "runtime/request.h"

namespace oplane {

// Phase 1 of an eager call. It holds no tensor, and serves any with the same layouts.
struct PlannedCall {
  struct Result {
    // The operand whose storage it shares, if it is not one of the executor's results.
    std::optional<size_t> operand;
    // Its offset counts from that operand's first element.
    View view;
  };

  PlannedCall(const Platform& platform, const Operator& op, const Request& request,
              std::span<const uint64_t> call_key, std::span<std::byte* const> addresses);
  ~PlannedCall();

  std::vector<Result> results;
  // Empty if the call only gives views.
  std::optional<Executor> executor;
  std::vector<uint64_t> key;
  // An estimate of the memory it holds.
  size_t bytes = 0;
};

}  // namespace oplane
