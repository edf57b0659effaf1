#include <algorithm>
#include <utility>

#include "executor/plan/compile.h"

namespace oplane {
namespace {

// Depth first, the deepest operand before the others. Chains are too long for recursion.
std::vector<ExpressionId> post_order(std::vector<Expression>& expressions, const Stage& stage,
                                     uint8_t walk) {
  std::vector<ExpressionId> path(stage.feeds.rbegin(), stage.feeds.rend());
  for (size_t i = stage.stores.size(); i-- > 0;) path.push_back(stage.stores[i].value);

  std::vector<ExpressionId> order;
  while (!path.empty()) {
    Expression& value = expressions[path.back()];
    std::optional<ExpressionId> next;
    for (size_t i = 0; i < value.arity; ++i) {
      const Expression& operand = expressions[value.operands[i]];
      value.visit.depth = std::max(value.visit.depth, operand.visit.depth + 1);
      if (operand.visit.walk != walk &&
          (!next || operand.visit.depth > expressions[*next].visit.depth)) {
        next = value.operands[i];
      }
    }
    if (next) {
      path.push_back(*next);
      continue;
    }
    if (std::exchange(value.visit.walk, walk) != walk) order.push_back(path.back());
    path.pop_back();
  }
  return order;
}

}  // namespace

std::vector<ExpressionId> evaluation_order(Fusion& fusion, const Stage& stage) {
  // The first walk only finds the depths.
  post_order(fusion.expressions, stage, 1);
  return post_order(fusion.expressions, stage, 2);
}

}  // namespace oplane
