#pragma once

#include <oplane.h>

#include "capi/executor.h"

namespace oplane::capi {

// Queues the run, or without a stream waits for all that is queued and then does it.
void submit(OplaneExecutor& executor, Launch launch, OplaneStream* stream);

}  // namespace oplane::capi
