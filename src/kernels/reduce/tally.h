#pragma once

#include "kernels/kernel.h"

namespace oplane::kernels {

// Adds each weight, or 1 if they are null, to its bin's total.
void tally(size_t n, const uint32_t* bins, const double* weights, double* totals) noexcept;

}  // namespace oplane::kernels
