// The planner's picture of a step: expressions over loads, and what becomes of their values.
#pragma once

#include <array>
#include <optional>
#include <vector>

#include "executor/plan/draft.h"

namespace oplane {

using ExpressionId = uint32_t;

// How far `evaluation_order` has come with an expression.
struct Visit {
  // Of its walks over the stage, the last that reached it.
  uint8_t walk = 0;
  // The longest way down to a load.
  uint32_t depth = 0;
};

// What takes an expression's value. `count_readers` counts these.
struct Readers {
  // Kernels and routines that have yet to read it. Compiling counts down, and frees its register.
  uint32_t pending = 0;
  bool has_kernel = false;
  bool has_routine = false;
  bool has_store = false;
};

// Where `compile` has put an expression's value.
struct Home {
  uint32_t slot = 0;
  // It is the same for every block, and so computed once before the first.
  bool is_hoisted = false;
  // Every block finds it as one repeated value.
  bool is_uniform = false;
};

// With no operands, a load of `view`. Otherwise the result of its primitive or, if it has
// none, simply its operand.
struct Expression {
  View view;
  // The position of the node whose stage it was made for.
  size_t owner = 0;
  const Node* node = nullptr;
  const Primitive* primitive = nullptr;
  size_t arity = 0;
  std::array<ExpressionId, kMaxArity> operands{};

  Visit visit = {};
  Readers readers = {};
  Home home = {};

  bool is_load() const { return arity == 0; }
};

struct Store {
  ExpressionId value;
  View target;
};

// All its loads see memory as it was before any of its stores.
struct Stage {
  // Of its first node that is not fused into another.
  size_t position = 0;
  const Node* routine = nullptr;
  // A routine that hands its results to this elementwise stage, which loads them as `handed`.
  const Node* producer = nullptr;
  ExpressionId handed = 0;
  std::vector<ExpressionId> feeds;
  std::vector<Store> stores;
  // Those that a store could disturb, which leaves out constants.
  std::vector<ExpressionId> loads;
  // Of its operators, if the platform keeps engines apart.
  std::optional<Engine> engine;

  // Whether a load of `view` takes the producer's results.
  bool is_handed(const View& view) const {
    return producer != nullptr && view.buffer == producer->outputs[0].buffer;
  }
  const Node* any_routine() const { return routine != nullptr ? routine : producer; }
};

struct Fusion {
  std::vector<Expression> expressions;
  std::vector<Stage> stages;

  // Looks through copies.
  ExpressionId resolve(ExpressionId id) const;
};

// Drops unused nodes, and moves elementwise nodes, and routines that hand their results on, into
// the stages that use those results.
Fusion fuse(const Draft& draft, size_t lengths, const PlanOptions& options);

// Joins neighbouring elementwise stages of one shape, and drops the stores that then go unread.
void merge_stages(Fusion& fusion, const Draft& draft);

enum class Contact : uint8_t {
  kNone,
  // Each element of one view meets its counterpart alone, so one pass can serve both.
  kAligned,
  kTangled,
};

Contact contact_between(const View& a, const View& b);

}  // namespace oplane
