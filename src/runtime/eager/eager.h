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
  Eager(const Platform& platform, Launcher& launcher, Reply& reply, Tracer& tracer)
      : platform_(platform), launcher_(launcher), reply_(reply), tracer_(tracer) {}

  void call(const Operator& op, const Request& request);

 private:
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
};

}  // namespace oplane
