// Turns a stage's expressions into a program: how each is loaded or computed, and in which
// register.
#pragma once

#include <span>

#include "executor/plan/registers.h"
#include "executor/plan/stage.h"
#include "executor/plan/traversal.h"

namespace oplane {

struct Compilation {
  Fusion& fusion;
  const Stage& stage;
  // Its loads and primitives, each after its operands.
  std::span<const ExpressionId> order;
  const Draft& draft;
  Engine mover;
  Traversal traversal = {};
};

class Compiler {
 public:
  explicit Compiler(const Compilation& job);

  Program run();

 protected:
  // A block of the widest value. Small blocks let the loads of one overlap the work on the last.
  static constexpr size_t kBlockBytes = 1024;

  // Appends the instructions that compute and store a value. They may be held back until `flush`.
  virtual void add(ExpressionId id);
  virtual void flush() {}

  Expression& value(ExpressionId id) const {
    return job_.fusion.expressions[job_.fusion.resolve(id)];
  }
  // Whether a primitive's result is the same for every block, and is computed before the first.
  bool would_hoist(const Expression& result) const;
  // Whether a result can go straight to the tensor of `access`, which this then arranges.
  bool stores_directly(uint32_t access);
  uint32_t add_access(const View& logical);
  // Counts that its operands have been read, and frees the registers that no one else needs.
  void finish_reading(const Expression& user);

  const Compilation& job_;
  Program program_;
  Registers registers_;
  size_t widest_ = 1;
  size_t block_bytes_ = kBlockBytes;
  bool uses_registers_ = false;

 private:
  void count_readers();
  bool is_overwritten(const Expression& load) const;
  bool needs_snapshot(const Expression& load) const;
  bool keeps_to_rows(const Walk& walk);
  bool may_hoist(const Expression& value) const;
  size_t period_of(const Walk& walk) const;

  void choose_load(Expression& load, Instruction& instruction);
  Instruction::Kind load_pattern();
  Instruction::Kind load_repeated(Expression& load, const Walk& walk);
  Instruction::Kind load_dense(const Expression& load, const Walk& walk);
  Instruction::Kind gather();
  void choose_map(Expression& result, Instruction& instruction);

  void compute(ExpressionId id);
  void store(ExpressionId id);
  void choose_block();

  size_t hoisted_ = 0;
  size_t patterns_ = 0;
  bool is_dear_to_load_ = false;
};

}  // namespace oplane
