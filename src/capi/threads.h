#pragma once

#include <memory>

#include "executor/run/pool.h"

namespace oplane::capi {

#if defined(__EMSCRIPTEN__) && !defined(__EMSCRIPTEN_PTHREADS__)
inline constexpr bool kHasThreads = false;
#else
inline constexpr bool kHasThreads = true;
#endif

// The helpers that this thread asked for with oplaneSetThreads, or null.
const std::shared_ptr<Pool>& chosen_pool();

}  // namespace oplane::capi
