// What a file of families/ needs. Each defines one Family, which families.inc names.
#pragma once

#include <span>

#include "core/error.h"
#include "ops/arguments.h"
#include "ops/builder.h"
#include "ops/elementwise.h"
#include "ops/operator.h"

namespace oplane::families {

using Family = std::span<const Operator>;

#define OPLANE_FAMILY(name) extern const Family name;
#include "ops/families.inc"
#undef OPLANE_FAMILY

}  // namespace oplane::families
