#include <algorithm>

#include "core/overlap.h"
#include "executor/plan/stage.h"

namespace oplane {
namespace {

// Each new stage is compared with all of these, so the limits keep planning linear.
constexpr size_t kMostStores = 64;
constexpr size_t kMostLoads = 256;

class Merger {
 public:
  Merger(Fusion& fusion, const Draft& draft)
      : fusion_(fusion), draft_(draft), last_read_(draft.buffers.size()) {
    for (const Stage& stage : fusion.stages) {
      for (const ExpressionId id : stage.loads) last_read_[view_of(id).buffer] = stage.position;
      if (stage.any_routine() == nullptr) continue;
      for_each_view(*stage.any_routine(),
                    [&](const View& view) { last_read_[view.buffer] = stage.position; });
    }
  }

  void run() {
    std::vector<Stage> merged;
    for (Stage& stage : fusion_.stages) {
      const bool follows_elementwise = stage.any_routine() == nullptr && !merged.empty() &&
                                       merged.back().any_routine() == nullptr;
      const Contact contact =
          follows_elementwise ? worst_contact(merged.back(), stage) : Contact::kTangled;
      if (contact != Contact::kTangled && is_worth_joining(merged.back(), stage, contact)) {
        join(merged.back(), stage);
        continue;
      }
      merged.push_back(std::move(stage));
      // A small computation on the side goes first, and leaves the large one open for more.
      const size_t last = merged.size() - 1;
      if (contact == Contact::kNone &&
          domain(merged[last]).size() < domain(merged[last - 1]).size()) {
        std::swap(merged[last], merged[last - 1]);
      }
    }
    fusion_.stages = std::move(merged);
  }

 private:
  static const View& domain(const Stage& stage) { return stage.stores[0].target; }
  const View& view_of(ExpressionId id) const { return fusion_.expressions[id].view; }

  // `next` has one store.
  Contact worst_contact(const Stage& open, const Stage& next) const {
    if (open.stores.size() >= kMostStores || open.loads.size() >= kMostLoads) {
      return Contact::kTangled;
    }
    Contact worst = Contact::kNone;
    const auto meet = [&](const View& a, const View& b) {
      worst = std::max(worst, contact_between(a, b));
    };
    for (const ExpressionId id : open.loads) meet(view_of(id), domain(next));
    for (const Store& store : open.stores) {
      meet(store.target, domain(next));
      for (const ExpressionId id : next.loads) meet(store.target, view_of(id));
    }
    return worst;
  }

  bool is_worth_joining(const Stage& open, const Stage& next, Contact contact) const {
    if (domain(open).shape != domain(next).shape || domain(open).late != domain(next).late) {
      return false;
    }
    if (open.engine && next.engine && open.engine != next.engine) return false;
    // Unrelated copies are quickest a whole plane at a time.
    const auto is_copy = [&](const Stage& stage) {
      return stage.stores.size() == 1 && draft_.is(Buffer::Kind::kExternal, domain(stage)) &&
             fusion_.expressions[fusion_.resolve(stage.stores[0].value)].is_load();
    };
    return contact == Contact::kAligned || !(is_copy(open) || is_copy(next));
  }

  // The value that `open` has for the elements of `view`, once it has run.
  std::optional<ExpressionId> known_value(const Stage& open, const View& view) const {
    for (const Store& store : open.stores) {
      if (same_elements(store.target, view)) return store.value;
    }
    for (const ExpressionId id : open.loads) {
      if (same_elements(view_of(id), view)) return id;
    }
    return std::nullopt;
  }

  void join(Stage& open, const Stage& next) {
    std::vector<ExpressionId> fresh;
    for (const ExpressionId id : next.loads) {
      if (const std::optional<ExpressionId> known = known_value(open, view_of(id))) {
        fusion_.expressions[id].arity = 1;
        fusion_.expressions[id].operands[0] = *known;
      } else {
        fresh.push_back(id);
      }
    }
    for (const ExpressionId id : fresh) open.loads.push_back(id);
    std::erase_if(open.stores, [&](const Store& store) {
      return same_elements(store.target, domain(next)) ||
             (draft_.is(Buffer::Kind::kTemporary, store.target) &&
              last_read_[store.target.buffer] <= next.position);
    });
    open.stores.push_back(next.stores[0]);
    if (next.engine) open.engine = next.engine;
  }

  Fusion& fusion_;
  const Draft& draft_;
  std::vector<size_t> last_read_;
};

}  // namespace

void merge_stages(Fusion& fusion, const Draft& draft) { Merger(fusion, draft).run(); }

}  // namespace oplane
