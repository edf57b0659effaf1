#include <algorithm>

#include "executor/plan/compile.h"
#include "kernels/elementwise/combined.h"

namespace oplane {
namespace {

// Also points operands past copies, which keeps long runs of them from being walked again.
void count_readers(Fusion& fusion, const Stage& stage, const std::vector<ExpressionId>& order) {
  for (const ExpressionId id : order) {
    Expression& user = fusion.expressions[id];
    for (size_t i = 0; i < user.arity; ++i) {
      user.operands[i] = fusion.resolve(user.operands[i]);
      if (user.primitive == nullptr) continue;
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

Choice choose_alone(const Node& node) {
  const MapKernel& kernel = node.kernel();
  const Opcode opcode = node.primitive->opcode;
  const bool may_combine = node.label.engine == Engine::kAiCore &&
                           kernel.result == DType::kFloat32 &&
                           (opcode != Opcode::kCast || kernel.compute == DType::kUInt8);
  return {kernel.function_for(node.label.engine), {may_combine ? opcode : Opcode::kOpaque}};
}

// One kernel for `inner` and then `last`. Its function is null if there is none.
Choice choose_together(const Choice& inner, Opcode last) {
  kernels::Opcodes run = inner.run;
  const auto end = std::ranges::find(run, Opcode::kOpaque);
  if (end == run.begin() || end == run.end() || last == Opcode::kOpaque) return {};
  *end = last;
  return {kernels::combined(run), run};
}

// Takes the work of one operand into the kernel of a binary `user`, if nothing else reads it.
void absorb_operand(std::vector<Expression>& expressions, Expression& user) {
  const Opcode opcode = user.choice.run[0];
  const bool commutes = opcode == Opcode::kAdd || opcode == Opcode::kMul;
  for (size_t position = 0; position < (commutes ? 2 : 1); ++position) {
    Expression& inner = expressions[user.operands[position]];
    if (inner.readers.pending > 1 || inner.readers.has_store) continue;
    const Choice both = choose_together(inner.choice, opcode);
    if (both.function == nullptr) continue;
    const ExpressionId other = user.operands[1 - position];
    user.choice = both;
    user.operands = inner.operands;
    user.operands[inner.arity] = other;
    user.arity = inner.arity + 1;
    inner.primitive = nullptr;
    return;
  }
}

}  // namespace

void choose_kernels(Fusion& fusion, const Stage& stage, std::vector<ExpressionId>& order) {
  count_readers(fusion, stage, order);
  for (const ExpressionId id : order) {
    Expression& expression = fusion.expressions[id];
    if (expression.primitive == nullptr) continue;
    expression.choice = choose_alone(*expression.node);
    if (expression.arity == 2) absorb_operand(fusion.expressions, expression);
  }
  std::erase_if(order, [&](ExpressionId id) { return fusion.resolve(id) != id; });
}

}  // namespace oplane
