#pragma once

#include <vector>

#include "lowering/recorder.h"
#include "runtime/plans/plan.h"

namespace oplane {

// A plan in the making: calls go to its recorder and return placeholders.
class Recording {
 public:
  // Replies with a placeholder for each operand of `inputs`.
  Recording(const Platform& platform, const Request& inputs, Reply& reply);
  ~Recording();

  void call(const Operator& op, const Request& request, Reply& reply);
  // Phase 1, for the operands of `results`. The recording is spent.
  Plan finish(const Request& results);

 private:
  // Captures a tensor that is not a placeholder.
  View view_of(const Tensor& tensor);
  std::vector<View> views_of(const Request& request);

  Recorder recorder_;
  // By slot.
  std::vector<Tensor> externals_;
  size_t inputs_;
};

}  // namespace oplane
