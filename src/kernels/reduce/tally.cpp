#include "kernels/reduce/tally.h"

#include "kernels/unroll.h"

namespace oplane::kernels {

void tally(size_t n, const uint32_t* bins, const double* weights, double* totals) noexcept {
  OPLANE_KEEP_ROLLED
  for (size_t i = 0; i < n; ++i) totals[bins[i]] += weights != nullptr ? weights[i] : 1;
}

}  // namespace oplane::kernels
