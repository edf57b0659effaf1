#include "kernels/signal/feedback.h"

#include <algorithm>
#include <cfloat>
#include <cmath>

#include "kernels/unroll.h"

namespace oplane::kernels {

void feed_back(double* y, size_t first, size_t last, const double* a, size_t count) noexcept {
  if (count < 2) return;
  const double nearest = a[1];
  // The newest result is kept out of memory and comes last, since the next one waits for it.
  double newest = first > 0 ? y[first - 1] : 0;
  OPLANE_KEEP_ROLLED
  for (size_t i = first; i < last; ++i) {
    double sum = y[i];
    OPLANE_KEEP_ROLLED
    for (size_t k = std::min(count - 1, i); k > 1; --k) sum -= a[k] * y[i - k];
    newest = sum - nearest * newest;
    // A response that dies away in silence would go on as subnormals, which are very slow.
    if (std::abs(newest) < DBL_MIN) [[unlikely]]
      newest = 0;
    y[i] = newest;
  }
}

}  // namespace oplane::kernels
