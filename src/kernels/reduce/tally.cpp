#include "kernels/reduce/tally.h"

#include <algorithm>

#include "kernels/unroll.h"
#include "simd/math/exact.h"

namespace oplane::kernels {

void WeightedTotal::add(double weight) noexcept {
  const auto [rounded, error] = simd::exact_sum(total, weight);
  total = rounded;
  lost += error;
}

double WeightedTotal::value() const noexcept { return simd::isfinite(lost) ? total + lost : total; }

void tally(size_t n, const uint32_t* bins, double* counts) noexcept {
  OPLANE_KEEP_ROLLED
  for (size_t i = 0; i < n; ++i) counts[bins[i]] += 1;
}

void tally(size_t n, const uint32_t* bins, const double* weights, WeightedTotal* totals) noexcept {
  OPLANE_KEEP_ROLLED
  for (size_t i = 0; i < n; ++i) totals[bins[i]].add(weights[i]);
}

void tally_between(size_t n, const double* values, double low, double high, size_t bins,
                   double* counts) noexcept {
  const auto count = static_cast<double>(bins);
  // There are fewer than 2^32 bins.
  const double scale = simd::isfinite((high - low) * count) ? 1 : 0x1p-34;
  const double origin = low * scale;
  const double width = high * scale - origin;
  OPLANE_KEEP_ROLLED
  for (size_t i = 0; i < n; ++i) {
    const double x = values[i];
    if (!(low <= x && x <= high)) continue;
    const double place = width == 0 ? count / 2 : (x * scale - origin) * count / width;
    double bin = simd::floor(place);
    // Measured from a distant origin, a value just below an edge rounds onto it.
    if (bin == place && bin != 0 && x < (origin + place * width / count) / scale) --bin;
    // The low bits of this sum are the bin, without the checks of a conversion.
    counts[static_cast<uint32_t>(simd::to_bits(std::min(bin, count - 1) + 0x1p52))] += 1;
  }
}

}  // namespace oplane::kernels
