// The planner's picture of a step: expressions over loads, and what becomes of their values.
#pragma once

#include <array>
#include <optional>
#include <vector>

#include "executor/plan/draft.h"

namespace oplane {

using ExpressionId = uint32_t;

// With no operands, a load of `view`. Otherwise the result of its kernel or, if there is no
// kernel, simply its operand.
struct Expression {
  View view;
  // The position of the node whose stage it was made for.
  size_t owner = 0;
  const Node* node = nullptr;
  MapFunction map = nullptr;
  size_t arity = 0;
  std::array<ExpressionId, kMaxArity> operands{};

  // Notes made while its stage is ordered and compiled.
  uint8_t pass = 0;
  uint32_t depth = 0;
  uint32_t uses = 0;
  uint32_t slot = 0;
  bool feeds_kernel = false;
  bool is_feed = false;
  bool is_stored = false;
  bool is_hoisted = false;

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
  std::vector<ExpressionId> feeds;
  std::vector<Store> stores;
  // Those that a store could disturb, which leaves out constants.
  std::vector<ExpressionId> loads;
  // Of its operators, if the platform keeps engines apart.
  std::optional<Engine> engine;
};

struct Fusion {
  std::vector<Expression> expressions;
  std::vector<Stage> stages;

  // Looks through copies.
  ExpressionId resolve(ExpressionId id) const;
};

// Drops unused nodes, and moves elementwise nodes into the stages that use their results.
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
