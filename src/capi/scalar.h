#pragma once

#include <oplane.h>

#include "core/scalar.h"

struct OplaneScalar {
  oplane::Scalar value;
};
