#pragma once

#include "executor/plan/draft.h"
#include "executor/schedule.h"

namespace oplane {

// Phase 1, in time about linear in the size of the graph, whose constants the schedule borrows.
Schedule plan(const Graph& graph, std::span<const View> results, const Arrangement& arrangement,
              const PlanOptions& options);

}  // namespace oplane
