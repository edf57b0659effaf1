// From a stage's expressions to the step that runs them.
#pragma once

#include <memory>
#include <vector>

#include "executor/plan/stage.h"
#include "executor/step.h"

namespace oplane {

// Every value that the stage needs, each after its operands, in an order that keeps few alive.
std::vector<ExpressionId> evaluation_order(Fusion& fusion, const Stage& stage);

// Counts each value's uses, runs pairs of kernels as one where it can, and leaves in `order` only
// loads and kernels.
void combine_kernels(Fusion& fusion, const Stage& stage, std::vector<ExpressionId>& order);

std::unique_ptr<Step> compile(Fusion& fusion, const Stage& stage,
                              const std::vector<ExpressionId>& order, const Draft& draft,
                              Engine mover);

}  // namespace oplane
