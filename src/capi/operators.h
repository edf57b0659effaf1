// The registry, as C sees it: any thread may add to it while others look operators up.
#pragma once

#include <string_view>

#include "lowering/operator.h"

namespace oplane::capi {

// Null if there is none.
const Operator* find_operator(std::string_view name);

}  // namespace oplane::capi
