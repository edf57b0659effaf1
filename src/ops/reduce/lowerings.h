// The lowerings that the records in operators.cpp name.
#pragma once

#include "lowering/family.h"

namespace oplane::ops {

// reductions.cpp
Lowering lower_sum, prod, nansum, lower_mean, var, deviation, lower_amax, lower_amin, aminmax, max,
    min, argmax, argmin, lower_all, lower_any, count_nonzero, norm, logsumexp, equal, allclose;

// scans.cpp
Lowering cumsum, cumprod;

// histograms.cpp
Lowering histc, bincount;

}  // namespace oplane::ops
