#pragma once

#include "lowering/platform.h"

namespace oplane::capi {

// The one that this thread asked for with oplaneSetPlatform, or the default.
const Platform& chosen_platform();

}  // namespace oplane::capi
