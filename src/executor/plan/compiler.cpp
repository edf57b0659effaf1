#include "executor/plan/compiler.h"

#include <algorithm>

#include "core/overlap.h"
#include "kernels/layout/copy.h"
#include "kernels/layout/iota.h"

namespace oplane {
namespace {

using enum Instruction::Kind;

constexpr size_t kShortestBlock = 256;
// Gathers, values that repeat along a row, and routines have more to set up for each block.
constexpr size_t kLongBlock = 1024;
// Shorter rows are gathered several to a block.
constexpr size_t kLongRow = 128;
// These bound the scratch of a chain with many scalars.
constexpr size_t kMostHoisted = 64;
constexpr size_t kMostPatterns = 4;

}  // namespace

Compiler::Compiler(const Compilation& job) : job_(job) { count_readers(); }

Program Compiler::run() {
  // What the step overwrites is all loaded before anything is stored.
  for (const ExpressionId id : job_.order) {
    if (needs_snapshot(value(id))) compute(id);
  }
  for (const ExpressionId id : job_.order) add(id);
  flush();
  for (const ExpressionId id : job_.stage.feeds) program_.feeds.push_back(value(id).home.slot);
  choose_block();
  return std::move(program_);
}

void Compiler::add(ExpressionId id) {
  if (!needs_snapshot(value(id))) compute(id);
  store(id);
}

void Compiler::count_readers() {
  for (const ExpressionId id : job_.order) {
    Expression& user = value(id);
    user.readers = {};
    user.home = {};
    for (size_t i = 0; i < user.arity; ++i) {
      Readers& readers = value(user.operands[i]).readers;
      ++readers.pending;
      readers.has_kernel = true;
    }
  }
  for (const ExpressionId id : job_.stage.feeds) {
    ++value(id).readers.pending;
    value(id).readers.has_routine = true;
  }
  for (const Store& each : job_.stage.stores) value(each.value).readers.has_store = true;
}

bool Compiler::is_overwritten(const Expression& load) const {
  return load.is_load() && std::ranges::any_of(job_.stage.stores, [&](const Store& each) {
           return same_elements(each.target, load.view);
         });
}

// With one store, which comes last, a load can be used where it lies until then.
bool Compiler::needs_snapshot(const Expression& load) const {
  return job_.stage.stores.size() > 1 && is_overwritten(load);
}

uint32_t Compiler::add_access(const View& logical) {
  View view = job_.traversal.apply(logical);
  const View block = View::dense(view.dtype, view.shape);
  const size_t width = width_of(view.dtype);
  const bool is_iota = job_.draft.is(Buffer::Kind::kIota, view);
  if (is_iota) {
    view.offset /= view.width();
    view.dtype = DType::kUInt8;
  }
  const Walk walk(view, block);
  program_.size = static_cast<size_t>(view.size());
  program_.accesses.push_back(
      {view.buffer, static_cast<Address>(view.offset), width, walk,
       is_iota ? kernels::iota(job_.mover) : kernels::copy(width, job_.mover),
       !is_iota && walk.stride(0) == view.width()});
  return static_cast<uint32_t>(program_.accesses.size() - 1);
}

// Whether blocks can be kept within the rows of `walk`, which this then arranges.
bool Compiler::keeps_to_rows(const Walk& walk) {
  if (walk.rank() == 1) return true;
  if (job_.stage.routine != nullptr || walk.size(0) < kLongRow) return false;
  program_.row = std::min(program_.row, walk.size(0));
  return true;
}

bool Compiler::may_hoist(const Expression& value) const {
  return !value.readers.has_routine && hoisted_ < kMostHoisted;
}

// The length of the short pattern that a walk repeats, or 0.
size_t Compiler::period_of(const Walk& walk) const {
  if (program_.size <= kLongBlock || patterns_ == kMostPatterns) return 0;
  const size_t outermost = walk.rank() - 1;
  const size_t period = program_.size / walk.size(outermost);
  return outermost > 0 && walk.stride(outermost) == 0 && period < kLongRow ? period : 0;
}

// Takes the cheapest way to bring in a block of `load`.
void Compiler::choose_load(Expression& load, Instruction& instruction) {
  instruction.access = add_access(load.view);
  Access& access = program_.accesses.back();
  access.is_handed = job_.stage.is_handed(load.view);
  program_.is_in_place |= is_overwritten(load);
  // An iota has no memory to point at, and a snapshot must not change when its memory does.
  const bool may_stay = !job_.draft.is(Buffer::Kind::kIota, load.view) && !needs_snapshot(load);
  const bool repeats_along_rows = program_.size == 1 || access.walk.stride(0) == 0;

  instruction.period = period_of(access.walk);
  if (instruction.period > 0) {
    instruction.kind = load_pattern();
  } else if (may_stay && repeats_along_rows && !load.readers.has_routine) {
    instruction.kind = load_repeated(load, access.walk);
  } else if (may_stay && access.is_dense) {
    instruction.kind = load_dense(load, access.walk);
  } else {
    instruction.kind = gather();
  }
}

Instruction::Kind Compiler::load_pattern() {
  ++patterns_;
  uses_registers_ = true;
  return kLoadPattern;
}

Instruction::Kind Compiler::load_repeated(Expression& load, const Walk& walk) {
  if (!keeps_to_rows(walk)) return gather();
  const bool is_constant = walk.rank() == 1;
  load.home.is_hoisted = is_constant && may_hoist(load);
  load.home.is_uniform = true;
  is_dear_to_load_ |= !is_constant;
  return kLoadRepeated;
}

Instruction::Kind Compiler::load_dense(const Expression& load, const Walk& walk) {
  // A block that crosses the end of a row is gathered after all.
  if (!keeps_to_rows(walk)) is_dear_to_load_ = uses_registers_ = true;
  return load.readers.has_kernel ? kLoadBatches : kLoadElements;
}

Instruction::Kind Compiler::gather() {
  is_dear_to_load_ = uses_registers_ = true;
  return kGather;
}

bool Compiler::would_hoist(const Expression& result) const {
  const auto is_hoisted = [&](ExpressionId id) { return value(id).home.is_hoisted; };
  return may_hoist(result) &&
         std::ranges::all_of(std::span(result.operands).first(result.arity), is_hoisted);
}

void Compiler::choose_map(Expression& result, Instruction& instruction) {
  instruction.kind = kMap;
  instruction.map = result.node->kernel().function_for(result.node->label.engine);
  instruction.arity = static_cast<uint8_t>(result.arity);
  result.home.is_hoisted = result.home.is_uniform = would_hoist(result);
  for (size_t i = 0; i < result.arity; ++i) {
    instruction.operands[i] = value(result.operands[i]).home.slot;
  }
}

void Compiler::compute(ExpressionId id) {
  Expression& result = value(id);
  const size_t width = width_of(result.view.dtype);
  Instruction instruction;
  if (result.is_load()) {
    choose_load(result, instruction);
  } else {
    choose_map(result, instruction);
  }

  const bool is_kept = result.home.is_hoisted || instruction.period > 0;
  result.home.slot = instruction.slot = is_kept
                                            ? registers_.take_for_good(width, instruction.period)
                                            : registers_.take(width, !result.home.is_uniform);
  if (instruction.period > 0) {
    program_.prologue.push_back(instruction);
    program_.prologue.back().kind = kGatherPattern;
  }
  (result.home.is_hoisted ? program_.prologue : program_.body).push_back(instruction);
  if (result.home.is_hoisted) {
    ++hoisted_;
  } else {
    widest_ = std::max(widest_, width);
  }
  finish_reading(result);
}

void Compiler::finish_reading(const Expression& user) {
  for (size_t i = 0; i < user.arity; ++i) {
    Expression& operand = value(user.operands[i]);
    if (--operand.readers.pending == 0) registers_.give_back(operand.home.slot);
  }
}

bool Compiler::stores_directly(uint32_t access) {
  const Access& target = program_.accesses[access];
  return target.is_dense && keeps_to_rows(target.walk);
}

void Compiler::store(ExpressionId id) {
  const Expression& result = value(id);
  bool is_in_register = !result.is_load() && !result.home.is_hoisted;
  for (const Store& each : job_.stage.stores) {
    if (job_.fusion.resolve(each.value) != id) continue;
    if (result.is_load() && same_elements(result.view, each.target)) continue;
    const uint32_t access = add_access(each.target);
    if (is_in_register && program_.body.back().kind == kMap) {
      program_.body.back().kind = kMapAndStore;
      program_.body.back().access = access;
      is_in_register = !stores_directly(access);
    } else {
      program_.body.push_back({.kind = kStore, .slot = result.home.slot, .access = access});
    }
  }
  // Several kernels over a whole tensor would make several passes over memory.
  uses_registers_ |= is_in_register || job_.stage.stores.size() > 1;
  if (result.readers.pending == 0) registers_.give_back(result.home.slot);
}

void Compiler::choose_block() {
  const bool is_routine = job_.stage.routine != nullptr;
  program_.block =
      uses_registers_ ? std::max(kShortestBlock, block_bytes_ / widest_) : Program::kUnbounded;
  if (uses_registers_ && (is_routine || is_dear_to_load_)) program_.block = kLongBlock;
  program_.is_one_run = is_routine && !uses_registers_ && program_.feeds.size() == 1 &&
                        program_.body.size() == 1 && program_.accesses[0].is_dense &&
                        program_.accesses[0].walk.rank() == 1;
  const auto is_run_or_repeated = [](const Access& access) {
    return access.walk.rank() == 1 || access.walk.stride(0) == 0;
  };
  program_.overruns_rows = program_.row != Program::kUnbounded && !program_.is_in_place &&
                           std::ranges::all_of(program_.accesses, is_run_or_repeated);
  registers_.lay_out(program_, is_routine ? Frame::kShortestLimit : kBatch);
}

}  // namespace oplane
