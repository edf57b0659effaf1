// From a stage's expressions to the step that runs them.
#pragma once

#include <memory>
#include <vector>

#include "executor/plan/stage.h"
#include "executor/ranking.h"
#include "executor/step.h"

namespace oplane {

// Every value that the stage needs, each after its operands, in an order that keeps few alive.
std::vector<ExpressionId> evaluation_order(Fusion& fusion, const Stage& stage, const Draft& draft);
// Those of `ids` that a node computes, with its position as their key.
std::vector<Ranked> in_order_of_recording(const Fusion& fusion, const Draft& draft,
                                          const std::vector<ExpressionId>& ids);

std::unique_ptr<Step> compile(Fusion& fusion, const Stage& stage, std::vector<ExpressionId> order,
                              const Draft& draft, const PlanOptions& options);

}  // namespace oplane
