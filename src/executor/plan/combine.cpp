#include <algorithm>

#include "executor/plan/compile.h"
#include "kernels/elementwise/combined.h"

namespace oplane {
namespace {

// Also points operands past copies, which keeps long runs of them from being walked again.
void count_uses(Fusion& fusion, const Stage& stage, const std::vector<ValueId>& order) {
  for (const ValueId id : order) {
    Value& user = fusion.values[id];
    for (size_t i = 0; i < user.arity; ++i) {
      user.operands[i] = fusion.resolve(user.operands[i]);
      if (user.map == nullptr) continue;
      Value& operand = fusion.values[user.operands[i]];
      ++operand.uses;
      operand.feeds_kernel = true;
    }
  }
  for (const ValueId id : stage.streams) {
    Value& stream = fusion.values[fusion.resolve(id)];
    ++stream.uses;
    stream.is_stream = true;
  }
  for (const Store& store : stage.stores)
    fusion.values[fusion.resolve(store.value)].is_stored = true;
}

// Leaves the operand that it takes in without a kernel or a use.
void absorb_operand(std::vector<Value>& values, Value& user) {
  for (size_t position = 0; position < 2; ++position) {
    Value& inner = values[user.operands[position]];
    if (inner.map == nullptr || inner.uses > 1 || inner.is_stored) continue;
    const MapFunction both = kernels::combined(inner.map, user.map, position);
    if (both == nullptr) continue;
    const ValueId other = user.operands[1 - position];
    user.map = both;
    user.operands = inner.operands;
    user.operands[inner.arity] = other;
    user.arity = inner.arity + 1;
    inner.map = nullptr;
    return;
  }
}

}  // namespace

void combine_kernels(Fusion& fusion, const Stage& stage, std::vector<ValueId>& order) {
  count_uses(fusion, stage, order);
  for (const ValueId id : order) {
    Value& value = fusion.values[id];
    if (value.map != nullptr && value.arity == 2) absorb_operand(fusion.values, value);
  }
  std::erase_if(order, [&](ValueId id) { return fusion.resolve(id) != id; });
}

}  // namespace oplane
