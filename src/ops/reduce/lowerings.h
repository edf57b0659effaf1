// The lowerings that the records in operators.cpp name.
#pragma once

#include "lowering/family.h"

namespace oplane::ops {

// reductions.cpp
Lowering lower_sum, prod, nansum, lower_mean, var, deviation, lower_amax, lower_amin, aminmax, max,
    min, argmax, argmin, lower_all, lower_any, count_nonzero, norm, logsumexp, equal, allclose;

// scans.cpp
Lowering cumsum, cumprod, cummax, cummin, logcumsumexp;

// histograms.cpp
Lowering histc, bincount;

// binning.cpp
Lowering histogram, histogramdd;

// statistics.cpp
Lowering nanmean, nanmax, nanmin, nanstd, var_mean, std_mean, cov, corrcoef;

// calculus.cpp
Lowering diff, gradient, trapezoid, cumulative_trapezoid, interp;

}  // namespace oplane::ops
