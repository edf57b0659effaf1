// Histograms.
#pragma once

#include "kernels/kernel.h"

namespace oplane::kernels {

// A bin's total, and what the roundings of its weights have lost.
struct WeightedTotal {
  double total;
  double lost;

  void add(double weight) noexcept;
  double value() const noexcept;
};

void tally(size_t n, const uint32_t* bins, double* counts) noexcept;
void tally(size_t n, const uint32_t* bins, const double* weights, WeightedTotal* totals) noexcept;

// Counts the values from `low` to `high`, which are finite, in `bins` equal bins. The last one
// includes `high`. If the ends are equal, that value is in the middle bin.
void tally_between(size_t n, const double* values, double low, double high, size_t bins,
                   double* counts) noexcept;

}  // namespace oplane::kernels
