#pragma once

#include <vector>

#include "runtime/eager/call_cache.h"
#include "runtime/eager/call_key.h"
#include "runtime/launcher.h"
#include "runtime/request.h"

namespace oplane {

// Both phases in one call: a plan of one operator, cached by everything but its addresses.
class Eager {
 public:
  // The cached calls take at most `budget` bytes; see CallCache.
  Eager(const Platform& platform, Launcher& launcher, Reply& reply, Tracer& tracer, size_t budget)
      : platform_(platform),
        launcher_(launcher),
        reply_(reply),
        tracer_(tracer),
        cache_(budget - budget / kViewsPart),
        views_(budget / kViewsPart) {}

  void call(const Operator& op, const Request& request);

  size_t cached_bytes() const { return cache_.bytes() + views_.bytes(); }
  // All but the call that is under way.
  void free_cache() noexcept {
    cache_.keep_only(current_);
    views_.keep_only(current_);
  }
  void free_lists() { key_ = {}; }

 private:
  // Views get one part in this many.
  static constexpr size_t kViewsPart = 16;

  void end_call() noexcept;
  void call_unplanned(const Operator& op, const Request& request);
  void run(const Operator& op, PlannedCall& planned, const Request& request, bool cached);
  void add_results(const std::vector<PlannedCall::Result>& results, const Request& request);

  const Platform& platform_;
  Launcher& launcher_;
  Reply& reply_;
  Tracer& tracer_;
  CallCache cache_;
  // Apart, so that slicing at many positions does not push out calls that were costly to plan.
  CallCache views_;
  CallKey key_;
  // The cached call that is under way, which must outlast any lack of memory during it.
  PlannedCall* current_ = nullptr;
};

}  // namespace oplane
