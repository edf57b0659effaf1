// Lane l holds samples l, l + lanes, ... of a signal. Joining the lanes' transforms is a last pass
// whose radix is the number of lanes, done on several bins at once after a transposition.
#include <algorithm>

#include "kernels/fourier.h"
#include "kernels/fourier/butterflies.h"
#include "kernels/unroll.h"
#include "simd/shuffle.h"

namespace oplane::kernels {
namespace {

using simd::Complex;

// Swaps lanes and points among the `V::kLanes` points from `x` on.
template <class V>
void transpose(Complex<V>* x) {
  constexpr size_t kSide = V::kLanes;
  unrolled<std::countr_zero(kSide)>([&](size_t /*unused*/) {
    Points<V, kSide> before;
    unrolled<kSide>([&](size_t i) { before[i] = x[i]; });
    unrolled<kSide / 2>([&](size_t i) {
      const Complex<V> a = before[i];
      const Complex<V> b = before[i + kSide / 2];
      x[2 * i] = {zip_low(a.re, b.re), zip_low(a.im, b.im)};
      x[2 * i + 1] = {zip_high(a.re, b.re), zip_high(a.im, b.im)};
    });
  });
}

// Stores the lanes as complex numbers, from bin `first` on.
template <class V>
void store_bins(std::byte* bins, size_t first, Complex<V> z) {
  store_cell<V>(bins + first * kCellBytes<simd::LaneOf<V>>, 0,
                {zip_low(z.re, z.im), zip_high(z.re, z.im)});
}

template <class V>
V reversed(V x) {
  return simd::shuffle_by<[](size_t i) { return V::kLanes - 1 - i; }>(x, x);
}

template <class V>
void spread(size_t n, const std::byte* from, std::byte* to) noexcept {
  OPLANE_KEEP_ROLLED
  for (size_t k = 0; k < n; ++k) {
    const auto [low, high] = load_cell<V>(from, k);
    store_cell<V>(to, k, {even_lanes(low, high), odd_lanes(low, high)});
  }
}

template <class V>
[[gnu::flatten]] void join(size_t n, const std::byte* twiddles, const std::byte* from,
                           std::byte* to) noexcept {
  constexpr size_t kLanes = V::kLanes;
  OPLANE_KEEP_ROLLED
  for (size_t next = 0; next < n; next += kLanes) {
    const size_t k = std::min(next, n - kLanes);  // A short last group reaches back.
    Points<V, kLanes> x;
    unrolled<kLanes>(
        [&](size_t i) { x[i] = load_cell<V>(from, k + i) * load_cell<V>(twiddles, k + i); });
    transpose(x.data());
    butterfly(x);
    unrolled<kLanes>([&](size_t q) { store_bins(to, k + q * n, x[q]); });
  }
}

// The real and imaginary parts of a lane were two real signals, which symmetry tells apart. This
// joins each such pair and applies the twiddles of the join that remains. It makes cell n too.
template <class V>
void join_parts(size_t n, const std::byte* twiddles, std::byte* cells) {
  const Complex<V> turn = load_cell<V>(twiddles);
  store_cell(cells, n, load_cell<V>(cells));
  std::byte* high = cells + n * kCellBytes<V>;
  OPLANE_KEEP_ROLLED
  for (std::byte* low = cells; low <= high; low += kCellBytes<V>, high -= kCellBytes<V>) {
    const Complex<V> a = load_cell<V>(low);
    const Complex<V> b = load_cell<V>(high);
    const Complex<V> first = Complex<V>{a.re + b.re, a.im - b.im} * load_cell<V>(twiddles, 1);
    const Complex<V> second = Complex<V>{a.im + b.im, b.re - a.re} * load_cell<V>(twiddles, 2);
    store_cell(high, 0, Complex<V>{first.re - second.re, second.im - first.im} * turn);
    store_cell(low, 0, first + second);
    twiddles += 2 * kCellBytes<V>;
  }
}

// Two loops, since one would not fit in the registers. Half of what a butterfly gives lies past the
// last bin, and is the conjugate of a bin before it.
template <class V>
[[gnu::flatten]] void join_real(size_t n, const std::byte* twiddles, std::byte* cells,
                                std::byte* to) noexcept {
  constexpr size_t kLanes = V::kLanes;
  join_parts<V>(n, twiddles, cells);
  OPLANE_KEEP_ROLLED
  for (size_t next = 0; next <= n; next += kLanes) {
    const size_t k = std::min(next, n + 1 - kLanes);
    Points<V, kLanes> x;
    unrolled<kLanes>([&](size_t i) { x[i] = load_cell<V>(cells + k * kCellBytes<V>, i); });
    transpose(x.data());
    butterfly(x);
    unrolled<kLanes / 2>([&](size_t q) {
      const Complex<V> beyond = x[kLanes - 1 - q];
      store_bins(to, k + 2 * q * n, x[q]);
      store_bins<V>(to, 2 * (q + 1) * n - k - (kLanes - 1),
                    {reversed(beyond.re), reversed(V{} - beyond.im)});
    });
  }
}

template <class V>
constexpr SpreadStages kStages = {spread<V>, join<V>, join_real<V>};

}  // namespace

const SpreadStages& spread_stages(DType part) {
  return part == DType::kFloat32 ? kStages<simd::Vec<float>> : kStages<simd::Vec<double>>;
}

}  // namespace oplane::kernels
