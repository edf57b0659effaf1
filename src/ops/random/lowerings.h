// The lowerings that the records in operators.cpp name.
#pragma once

#include "lowering/family.h"

namespace oplane::ops {

// random.cpp
Lowering rand, randn, randint, normal, bernoulli, randperm, multinomial;

}  // namespace oplane::ops
