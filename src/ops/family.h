// What a file of families/ needs. Each defines one Family, which families.inc names.
#pragma once

#include <span>

#include "core/error.h"
#include "lowering/arguments.h"
#include "lowering/builder.h"
#include "lowering/elementwise.h"
#include "lowering/operator.h"

namespace oplane::families {

using Family = std::span<const Operator>;

#define OPLANE_FAMILY(name) extern const Family name;
#include "ops/families.inc"
#undef OPLANE_FAMILY

}  // namespace oplane::families
