#pragma once

#include <optional>
#include <span>
#include <vector>

#include "lowering/platform.h"
#include "lowering/variables.h"
#include "runtime/request.h"

namespace oplane {

// Phase 1 of an eager call. It holds no tensor, and serves any with the same layouts.
class PlannedCall {
 public:
  struct Result {
    // The operand whose storage it shares, if it is not one of the executor's results.
    std::optional<size_t> operand;
    // Its offset counts from that operand's first element.
    View view;
  };

  PlannedCall(const Platform& platform, const Operator& op, const Request& request,
              std::span<std::byte* const> addresses);
  ~PlannedCall();

  size_t bytes() const { return planned_bytes + (executor ? executor->cached_bytes() : 0); }
  // Either all of the request's numbers are variables, or none is.
  bool has_variables() const { return !numbers_.empty(); }
  // Gives the variables these values, unless one of them needs another plan or an error.
  bool take(std::span<const uint64_t> numbers) {
    for (size_t i = 0; i < numbers.size(); ++i) {
      if (numbers[i] != numbers_[i]) return assign(numbers);
    }
    return true;
  }

  std::vector<Result> results;
  // Empty if the call only gives views.
  std::optional<Executor> executor;
  std::vector<uint64_t> key;
  // All that was allocated for it in phase 1, as measured: its steps, constants and tables.
  size_t planned_bytes = 0;
  // What `bytes` gave when its cache last counted it.
  size_t counted_bytes = 0;

 private:
  bool assign(std::span<const uint64_t> numbers);

  Variables variables_;
  // As the constants now have them.
  std::vector<uint64_t> numbers_;
};

}  // namespace oplane
