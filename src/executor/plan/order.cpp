#include <algorithm>
#include <utility>

#include "executor/plan/compile.h"
#include "executor/ranking.h"

namespace oplane {
namespace {

// Goes over a stage's expressions several times. Each walk marks those that it has reached.
class Walker {
 public:
  explicit Walker(std::vector<Expression>& expressions) : expressions_(expressions) {}

  // Depth first from each root in turn, the deepest operand before the others. The depths are those
  // that an earlier walk found. Chains are too long for recursion.
  std::vector<ExpressionId> post_order(const std::vector<ExpressionId>& roots) {
    ++walk_;
    std::vector<ExpressionId> path(roots.rbegin(), roots.rend());
    std::vector<ExpressionId> order;
    while (!path.empty()) {
      Expression& value = expressions_[path.back()];
      std::optional<ExpressionId> next;
      for (size_t i = 0; i < value.arity; ++i) {
        const Visit& operand = expressions_[value.operands[i]].visit;
        value.visit.depth = std::max(value.visit.depth, operand.depth + 1);
        if (operand.walk != walk_ && (!next || operand.depth > expressions_[*next].visit.depth)) {
          next = value.operands[i];
        }
      }
      if (next) {
        path.push_back(*next);
        continue;
      }
      if (reach(path.back())) order.push_back(path.back());
      path.pop_back();
    }
    return order;
  }

  // The most values that wait for a reader at one time.
  size_t most_alive(const std::vector<ExpressionId>& order) {
    ++walk_;
    size_t alive = 0;
    size_t most = 0;
    for (size_t position = order.size(); position-- > 0;) {
      const Expression& value = expressions_[order[position]];
      if (value.visit.walk == walk_) --alive;
      for (size_t i = 0; i < value.arity; ++i) alive += reach(value.operands[i]) ? 1 : 0;
      most = std::max(most, alive);
    }
    return most;
  }

 private:
  // Whether this is the first time in this walk.
  bool reach(ExpressionId id) { return std::exchange(expressions_[id].visit.walk, walk_) != walk_; }

  std::vector<Expression>& expressions_;
  uint8_t walk_ = 0;
};

}  // namespace

std::vector<Ranked> in_order_of_recording(const Fusion& fusion, const Draft& draft,
                                          const std::vector<ExpressionId>& ids) {
  std::vector<Ranked> computed;
  for (const ExpressionId id : ids) {
    const Node* node = fusion.expressions[id].node;
    if (node != nullptr) computed.push_back({node - draft.nodes.data(), id});
  }
  sort_by_key(computed);
  return computed;
}

std::vector<ExpressionId> evaluation_order(Fusion& fusion, const Stage& stage, const Draft& draft) {
  std::vector<ExpressionId> results = stage.feeds;
  for (const Store& store : stage.stores) results.push_back(store.value);
  Walker walker(fusion.expressions);
  // The first walk only finds the depths.
  walker.post_order(results);
  std::vector<ExpressionId> by_depth = walker.post_order(results);

  constexpr size_t kFew = 4;
  const size_t alive = walker.most_alive(by_depth);
  if (alive <= kFew) return by_depth;
  // Depth first finishes a chain before it starts on another that reads each link. A loop that
  // advances the two together holds less.
  std::vector<ExpressionId> roots;
  for (const Ranked& entry : in_order_of_recording(fusion, draft, by_depth)) {
    roots.push_back(static_cast<ExpressionId>(entry.index));
  }
  for (const ExpressionId id : results) roots.push_back(id);
  std::vector<ExpressionId> as_recorded = walker.post_order(roots);
  if (walker.most_alive(as_recorded) < alive) return as_recorded;
  return by_depth;
}

}  // namespace oplane
