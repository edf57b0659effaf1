#pragma once

#include "lowering/value.h"

namespace oplane {

// `value`, but phase 2 refuses the call with `message`, which is static, unless all of `holds` is
// true.
Value checked(const Value& value, const View& holds, const char* message);

}  // namespace oplane
