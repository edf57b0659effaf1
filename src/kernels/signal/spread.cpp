// Lane l holds samples l, l + lanes, ... of a signal. Joining the lanes' transforms is a last pass
// whose radix is the number of lanes, done on as many bins at once as a vector holds.
#include <algorithm>

#include "kernels/element.h"
#include "kernels/signal/butterflies.h"
#include "kernels/signal/fourier.h"
#include "kernels/unroll.h"
#include "simd/shuffle.h"

namespace oplane::kernels {
namespace {

using simd::Complex;
using simd::LaneOf;

// The complex numbers that a vector holds, each real part beside its imaginary one.
template <class V>
constexpr size_t kBins = V::kLanes / 2;
template <class V>
constexpr size_t kBinBytes = kCellBytes<LaneOf<V>>;

// Transforms each cell across its lanes. Vector q of the result has bin q of every cell.
template <class V>
std::array<V, V::kLanes> across_lanes(const Points<V, kBins<V>>& cells) {
  if constexpr (V::kLanes == 2) {
    const auto [re, im] = cells[0];
    return {zip_low(re, im) + zip_high(re, im), zip_low(re, im) - zip_high(re, im)};
  } else {
    const auto [a, b] = cells;
    const Complex<V> front = {zip_low(a.re, b.re), zip_low(a.im, b.im)};
    const Complex<V> back = {zip_high(a.re, b.re), zip_high(a.im, b.im)};
    const Complex<V> sums = front + back;
    const Complex<V> differences = front - back;
    const V even = zip_low(sums.re, sums.im);
    const V odd = zip_high(sums.re, sums.im);
    const V straight = zip_low(differences.re, differences.im);
    const V turned = zip_high(differences.im, back.re - front.re);
    return {even + odd, straight + turned, even - odd, straight - turned};
  }
}

template <class V>
V reversed_bins(V bins) {
  return simd::shuffle_by<[](size_t i) { return (i + 2) % V::kLanes; }>(bins, bins);
}

// The inverse of across_lanes, times the number of lanes.
template <class V>
Points<V, kBins<V>> back_across_lanes(const std::array<V, V::kLanes>& bins) {
  if constexpr (V::kLanes == 2) {
    const V sum = bins[0] + bins[1];
    const V difference = bins[0] - bins[1];
    return {{{zip_low(sum, difference), zip_high(sum, difference)}}};
  } else {
    const V even = bins[0] + bins[2];
    const V odd = bins[1] + bins[3];
    const V straight = bins[0] - bins[2];
    const V turned = simd::shuffle<1, 0, 3, 2>(bins[1] - bins[3], V{}) ^ zip_low(V(-0.0), V(0));
    const std::array<V, 4> lanes = {even + odd, straight + turned, even - odd, straight - turned};
    const auto cell = [](V a, V b) { return Complex<V>{zip_low(a, b), zip_high(a, b)}; };
    return {cell(zip_low(lanes[0], lanes[2]), zip_low(lanes[1], lanes[3])),
            cell(zip_high(lanes[0], lanes[2]), zip_high(lanes[1], lanes[3]))};
  }
}

// As many complex numbers as a cell has lanes.
template <class V>
Complex<V> load_numbers(const std::byte* from) {
  return Element<Complex<LaneOf<V>>>::load_vector(from);
}

template <class V>
void spread(size_t n, const std::byte* from, size_t step, std::byte* to) noexcept {
  OPLANE_KEEP_ROLLED
  for (size_t k = 0; k < n; ++k, from += step) store_cell(to, k, load_numbers<V>(from));
}

template <class V>
[[gnu::flatten]] void collect(size_t n, const std::byte* cells, const std::byte* twiddles,
                              std::byte* to, size_t cell_step, size_t lane_step) noexcept {
  OPLANE_KEEP_ROLLED
  for (size_t k = 0; k < n; ++k, to += cell_step) {
    Complex<V> z = load_cell<V>(cells, k);
    if (twiddles != nullptr) z = z * load_cell<V>(twiddles, k);
    const std::array halves = {zip_low(z.re, z.im), zip_high(z.re, z.im)};
    unrolled<V::kLanes>([&](size_t lane) {
      if constexpr (kBins<V> == 1) {
        halves[lane].store(to + lane * lane_step);
      } else {
        simd::store(to + lane * lane_step, simd::reinterpret<uint64_t>(halves[lane / 2])[lane % 2]);
      }
    });
  }
}

template <class V>
[[gnu::flatten]] void modulate(size_t n, const std::byte* factors, const std::byte* from,
                               ptrdiff_t step, std::byte* to) noexcept {
  const auto reversed = [](V x) {
    return simd::shuffle_by<[](size_t i) { return V::kLanes - 1 - i; }>(x, x);
  };
  OPLANE_KEEP_ROLLED
  for (size_t next = 0; next < n; next += V::kLanes) {
    const size_t at = std::min(next, n - V::kLanes) * kBinBytes<V>;  // The last group reaches back.
    Complex<V> z =
        load_numbers<V>(step > 0 ? from + at : from - at - (V::kLanes - 1) * kBinBytes<V>);
    if (step < 0) z = {reversed(z.re), reversed(z.im)};
    Element<Complex<LaneOf<V>>>::store_vector(to + at, z * load_numbers<V>(factors + at));
  }
}

// An inverse transform is the forward one read backwards, both along the lanes and across them.
template <class V>
[[gnu::flatten]] void join(size_t n, const std::byte* twiddles, bool inverse, std::byte* cells,
                           std::byte* to) noexcept {
  if (inverse) store_cell(cells, n, load_cell<V>(cells));
  const std::byte* const first = inverse ? cells + n * kCellBytes<V> : cells;
  const ptrdiff_t step = (inverse ? -1 : 1) * ptrdiff_t{kCellBytes<V>};
  std::array<std::byte*, V::kLanes> rows;
  unrolled<V::kLanes>([&](size_t q) {
    rows[q] = to + (inverse ? (V::kLanes - q) % V::kLanes : q) * n * kBinBytes<V>;
  });
  OPLANE_KEEP_ROLLED
  for (size_t next = 0; next < n; next += kBins<V>) {
    const size_t k = std::min(next, n - kBins<V>);  // A short last group reaches back.
    Points<V, kBins<V>> group;
    unrolled<kBins<V>>([&](size_t i) {
      group[i] = load_cell<V>(first + static_cast<ptrdiff_t>(k + i) * step) *
                 load_cell<V>(twiddles + k * kCellBytes<V>, i);
    });
    const auto bins = across_lanes(group);
    unrolled<V::kLanes>([&](size_t q) { bins[q].store(rows[q] + k * kBinBytes<V>); });
  }
}

// The real and imaginary parts of a lane were two real signals. Telling them apart by symmetry and
// joining them comes to a rotation of cells k and n - k, whose cosine is left to the twiddles.
template <class V>
[[gnu::flatten]] void join_parts(size_t n, const std::byte* twiddles, const std::byte* tangents,
                                 std::byte* cells) {
  store_cell(cells, n, load_cell<V>(cells));
  std::byte* low = cells;
  std::byte* high = cells + n * kCellBytes<V>;
#pragma GCC unroll 2
  for (size_t pairs = n / 2 + 1; pairs != 0; --pairs) {
    const Complex<V> a = load_cell<V>(low);
    const Complex<V> b = load_cell<V>(high);
    const V t = V::splat(simd::load<LaneOf<V>>(tangents));
    store_cell(low, 0, Complex<V>{b.im + t * a.re, b.re + t * a.im} * load_cell<V>(twiddles, 0));
    store_cell(high, 0, Complex<V>{a.re - t * b.im, t * b.re - a.im} * load_cell<V>(twiddles, 1));
    low += kCellBytes<V>;
    high -= kCellBytes<V>;
    twiddles += 2 * kCellBytes<V>;
    tangents += kBinBytes<V>;
  }
}

// Makes the bins of `count` groups of cells from cell `first` on. Half of what the lanes give lies
// past the last bin, and is the conjugate of a bin before it.
template <class V>
[[gnu::flatten, gnu::noinline]] void join_groups(size_t n, size_t first, size_t count,
                                                 const std::byte* cells, std::byte* to) {
  const V conjugate = zip_low(V(0), V(-0.0));
  const size_t turn = 2 * n * kBinBytes<V>;
  std::byte* rising = to + first * kBinBytes<V>;
  std::byte* falling = to + turn - (first + kBins<V> - 1) * kBinBytes<V>;
  cells += first * kCellBytes<V>;
#pragma GCC unroll 2
  for (; count != 0; --count) {
    Points<V, kBins<V>> group;
    unrolled<kBins<V>>([&](size_t i) { group[i] = load_cell<V>(cells, i); });
    const auto bins = across_lanes(group);
    unrolled<kBins<V>>([&](size_t q) {
      bins[q].store(rising + q * turn);
      reversed_bins(bins[V::kLanes - 1 - q] ^ conjugate).store(falling + q * turn);
    });
    cells += kBins<V> * kCellBytes<V>;
    rising += sizeof(V);
    falling -= sizeof(V);
  }
}

// Two loops, since one would wait on its own long chain of operations.
template <class V>
void join_real(size_t n, const std::byte* twiddles, const std::byte* tangents, std::byte* cells,
               std::byte* to) noexcept {
  join_parts<V>(n, twiddles, tangents, cells);
  join_groups<V>(n, 0, (n + 1) / kBins<V>, cells, to);
  if ((n + 1) % kBins<V> != 0) join_groups<V>(n, n + 1 - kBins<V>, 1, cells, to);
  // The last bin is real, and as a conjugate it has got a negative zero.
  simd::store(to + n * V::kLanes * kBinBytes<V> + sizeof(LaneOf<V>), LaneOf<V>{});
}

// Undoes join_groups, for all the cells.
template <class V>
[[gnu::flatten]] void split_groups(size_t n, const std::byte* from, std::byte* cells) {
  const V conjugate = zip_low(V(0), V(-0.0));
  const size_t turn = 2 * n * kBinBytes<V>;
  OPLANE_KEEP_ROLLED
  for (size_t next = 0; next <= n; next += kBins<V>) {
    const size_t k = std::min(next, n + 1 - kBins<V>);
    const std::byte* const rising = from + k * kBinBytes<V>;
    const std::byte* const falling = from + turn - (k + kBins<V> - 1) * kBinBytes<V>;
    std::array<V, V::kLanes> bins;
    unrolled<kBins<V>>([&](size_t q) {
      bins[q] = V::load(rising + q * turn);
      bins[V::kLanes - 1 - q] = reversed_bins(V::load(falling + q * turn)) ^ conjugate;
    });
    const auto group = back_across_lanes(bins);
    unrolled<kBins<V>>([&](size_t i) { store_cell(cells + k * kCellBytes<V>, i, group[i]); });
  }
}

// Undoes join_parts, and swaps cells k and n - k, which makes the lanes' transforms inverse ones.
template <class V>
[[gnu::flatten]] void split_parts(size_t n, const std::byte* twiddles, const std::byte* tangents,
                                  std::byte* cells) {
  std::byte* low = cells;
  std::byte* high = cells + n * kCellBytes<V>;
  OPLANE_KEEP_ROLLED
  for (size_t pairs = n / 2 + 1; pairs != 0; --pairs) {
    const Complex<V> a = load_cell<V>(low) * load_cell<V>(twiddles, 0);
    const Complex<V> b = load_cell<V>(high) * load_cell<V>(twiddles, 1);
    const V t = V::splat(simd::load<LaneOf<V>>(tangents));
    store_cell<V>(high, 0, {b.re + t * a.re, t * a.im - b.im});
    store_cell<V>(low, 0, {a.im + t * b.im, a.re - t * b.re});
    low += kCellBytes<V>;
    high -= kCellBytes<V>;
    twiddles += 2 * kCellBytes<V>;
    tangents += kBinBytes<V>;
  }
}

template <class V>
void split_real(size_t n, const std::byte* twiddles, const std::byte* tangents,
                const std::byte* from, std::byte* cells) noexcept {
  split_groups<V>(n, from, cells);
  // The imaginary parts of the first and last bins do not count, and have reached only this.
  V{}.store(cells + sizeof(V));
  split_parts<V>(n, twiddles, tangents, cells);
}

template <class V>
constexpr SpreadStages kStages = {spread<V>, collect<V>,   modulate<V>,
                                  join<V>,   join_real<V>, split_real<V>};

}  // namespace

const SpreadStages& spread_stages(DType part) {
  return part == DType::kFloat32 ? kStages<simd::Vec<float>> : kStages<simd::Vec<double>>;
}

}  // namespace oplane::kernels
