#include <algorithm>

#include "executor/plan/compile.h"
#include "kernels/elementwise/combined.h"

namespace oplane {
namespace {

// Also points operands past copies, which keeps long runs of them from being walked again.
void count_uses(Fusion& fusion, const Stage& stage, const std::vector<ExpressionId>& order) {
  for (const ExpressionId id : order) {
    Expression& user = fusion.expressions[id];
    for (size_t i = 0; i < user.arity; ++i) {
      user.operands[i] = fusion.resolve(user.operands[i]);
      if (user.map == nullptr) continue;
      Expression& operand = fusion.expressions[user.operands[i]];
      ++operand.readers.pending;
      operand.readers.has_kernel = true;
    }
  }
  for (const ExpressionId id : stage.feeds) {
    Expression& feed = fusion.expressions[fusion.resolve(id)];
    ++feed.readers.pending;
    feed.readers.has_routine = true;
  }
  for (const Store& store : stage.stores)
    fusion.expressions[fusion.resolve(store.value)].readers.has_store = true;
}

// Leaves the operand that it takes in without a kernel or a use.
void absorb_operand(std::vector<Expression>& expressions, Expression& user) {
  for (size_t position = 0; position < 2; ++position) {
    Expression& inner = expressions[user.operands[position]];
    if (inner.map == nullptr || inner.readers.pending > 1 || inner.readers.has_store) continue;
    const MapFunction both = kernels::combined(inner.map, user.map, position);
    if (both == nullptr) continue;
    const ExpressionId other = user.operands[1 - position];
    user.map = both;
    user.operands = inner.operands;
    user.operands[inner.arity] = other;
    user.arity = inner.arity + 1;
    inner.map = nullptr;
    return;
  }
}

}  // namespace

void combine_kernels(Fusion& fusion, const Stage& stage, std::vector<ExpressionId>& order) {
  count_uses(fusion, stage, order);
  for (const ExpressionId id : order) {
    Expression& value = fusion.expressions[id];
    if (value.map != nullptr && value.arity == 2) absorb_operand(fusion.expressions, value);
  }
  std::erase_if(order, [&](ExpressionId id) { return fusion.resolve(id) != id; });
}

}  // namespace oplane
