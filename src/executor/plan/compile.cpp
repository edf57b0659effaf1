#include "executor/plan/compile.h"

#include "core/overlap.h"
#include "executor/plan/compiler.h"

namespace oplane {
namespace {

Programs programs_of(const Compilation& job, const PlanOptions& options) {
  Programs programs = {Compiler(job).run()};
  if (options.emitter != nullptr) programs.emitted = options.emitter(job, programs.interpreted);
  if (programs.emitted && options.will_run_often) programs.emitted->expect_many_runs();
  return programs;
}

}  // namespace

std::unique_ptr<Step> compile(Fusion& fusion, const Stage& stage, std::vector<ExpressionId> order,
                              const Draft& draft, const PlanOptions& options) {
  // Operands point past copies from here on, which keeps long runs of them from being walked again.
  for (const ExpressionId id : order) {
    Expression& user = fusion.expressions[id];
    for (size_t i = 0; i < user.arity; ++i) user.operands[i] = fusion.resolve(user.operands[i]);
  }
  std::erase_if(order, [&](ExpressionId id) { return fusion.resolve(id) != id; });
  Compilation job = {fusion, stage, order, draft, options.mover};
  if (stage.routine != nullptr) return make_routine_step(*stage.routine, programs_of(job, options));

  if (stage.producer != nullptr) {
    job.traversal = Traversal(fusion.expressions[stage.handed].view);
    return make_routine_step(*stage.producer, programs_of(job, options));
  }

  const View& target = stage.stores[0].target;
  Traversal& traversal = job.traversal = Traversal(target);
  const Expression& source = fusion.expressions[fusion.resolve(stage.stores[0].value)];
  if (stage.stores.size() == 1 && source.is_load() && !draft.is(Buffer::Kind::kIota, source.view) &&
      !same_elements(source.view, target)) {
    return make_copy_step(traversal.apply(source.view), traversal.apply(target), job.mover);
  }
  for (const ExpressionId id : stage.loads) traversal.suit(fusion.expressions[id].view);
  return make_map_step(programs_of(job, options), target);
}

}  // namespace oplane
