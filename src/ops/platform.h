#pragma once

#include <optional>
#include <string_view>

#include "executor/executor.h"
#include "ops/operator.h"

namespace oplane {

// A table of which engine runs what.
struct Platform;

// Refuses an unknown name, and lists the known ones.
const Platform& platform_named(std::string_view name);
PlanOptions plan_options(const Platform& platform);
// Empty where the platform or the operator refuses the dtype.
std::optional<Engine> engine_for(const Platform& platform, const Operator& op, DType dtype);

}  // namespace oplane
