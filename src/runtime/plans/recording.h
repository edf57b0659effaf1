#pragma once

#include <vector>

#include "lowering/platform.h"
#include "runtime/plans/plan.h"

namespace oplane {

// A plan in the making: calls add to its graph and return placeholders.
class Recording {
 public:
  // Replies with a placeholder for each operand of `inputs`.
  Recording(const Platform& platform, const Request& inputs, Reply& reply);
  ~Recording();

  void call(const Operator& op, const Request& request, Reply& reply);
  // Phase 1, for the operands of `results`. The recording is spent.
  Plan finish(const Request& results);

 private:
  View add_external(const Tensor& tensor);
  // Captures a tensor that is not a placeholder.
  View view_of(const Tensor& tensor);
  std::vector<View> views_of(const Request& request);

  const Platform& platform_;
  Graph graph_;
  // By slot: the tensor, and what stands for it in the graph.
  std::vector<Tensor> externals_;
  std::vector<View> external_views_;
  size_t inputs_;
};

}  // namespace oplane
