#pragma once

#include <optional>
#include <string_view>

#include "executor/executor.h"
#include "lowering/operator.h"

namespace oplane {

// A table of which engine runs what.
struct Platform;

// Refuses an unknown name, and lists the known ones.
const Platform& platform_named(std::string_view name);
PlanOptions plan_options(const Platform& platform);
// The engine to list for the operator. Empty where the platform or the operator refuses the dtype.
std::optional<Engine> engine_for(const Platform& platform, const Operator& op, DType dtype);

struct Route {
  Engine engine;
  const char* reason;
};

// Where casts and copies run.
Route mover_route(const Platform& platform);
// The engine that a call starts on, and why; its lowering may still turn to the AI CPU. `result` is
// the dtype that the caller chose, if the operator lets it.
std::optional<Route> route_for(const Platform& platform, const Operator& op, DType dtype,
                               std::optional<DType> result = {});
// `route`, or the AI CPU for work that has no vector kernel.
Route vector_route(Route route, bool has_vector_kernel);
const char* name_of(const Platform& platform);

}  // namespace oplane
