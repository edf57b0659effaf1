#include "kernels/signal/butterflies.h"
#include "kernels/signal/fourier.h"
#include "kernels/unroll.h"

namespace oplane::kernels {
namespace {

using simd::Complex;
using simd::LaneOf;

template <class V>
constexpr size_t kLanes = 1;
template <class T>
constexpr size_t kLanes<simd::Vec<T>> = simd::Vec<T>::kLanes;

// One complex number of a table, in every lane.
template <class V>
Complex<V> twiddle(const std::byte* table, size_t index) {
  const Complex<LaneOf<V>> w = load_cell<LaneOf<V>>(table, index);
  if constexpr (simd::Vector<V>) {
    return {V::splat(w.re), V::splat(w.im)};
  } else {
    return w;
  }
}

// The butterflies of one group, which share their twiddles. `turn(bin, q)` applies those.
template <class V, size_t kRadix>
void group_of_butterflies(const std::byte* from, size_t from_step, std::byte* to, size_t to_step,
                          const auto& turn) {
  size_t left = to_step;
  OPLANE_KEEP_ROLLED
  do {
    Points<V, kRadix> x;
    unrolled<kRadix>([&](size_t p) { x[p] = load_cell<V>(from + p * from_step); });
    butterfly(x);
    store_cell(to, 0, x[0]);
    unrolled<kRadix - 1>([&](size_t i) {
      // Bins that share their sums are stored together, which frees those registers.
      const size_t q = kRadix == 4 && i < 2 ? 2 - i : i + 1;
      store_cell(to + q * to_step, 0, turn(x[q], q));
    });
    from += kCellBytes<V>;
    to += kCellBytes<V>;
  } while ((left -= kCellBytes<V>) != 0);
}

// Twiddles are loaded where they are used, since holding them would push points out of registers.
// `kIsFirst` promises one signal, and so groups of one butterfly.
template <class V, size_t kRadix, bool kIsFirst = false>
[[gnu::flatten]] void fixed_pass(const FourierPass& pass, const std::byte* from,
                                 std::byte* to) noexcept {
  const size_t to_step = (kIsFirst ? 1 : pass.signals) * kCellBytes<V>;
  const size_t from_step = pass.length * to_step;
  const std::byte* const end = from + from_step;
  const std::byte* twiddles = pass.twiddles;
  group_of_butterflies<V, kRadix>(from, from_step, to, to_step,
                                  [](Complex<V> bin, size_t /*q*/) { return bin; });
  if constexpr (kRadix == 2) return;
  OPLANE_KEEP_ROLLED
  while ((from += to_step) != end) {
    to += kRadix * to_step;
    twiddles += (kRadix - 1) * kCellBytes<LaneOf<V>>;
    group_of_butterflies<V, kRadix>(from, from_step, to, to_step, [&](Complex<V> bin, size_t q) {
      return bin * twiddle<V>(twiddles, q - 1);
    });
  }
}

// Eight points would not fit in the registers, so they are read twice: for the even bins, and then
// for the odd ones.
template <class V>
[[gnu::flatten]] void pass_of_eight(const FourierPass& pass, const std::byte* from,
                                    std::byte* to) noexcept {
  const size_t step = pass.signals * kCellBytes<V>;
  const auto point = [&](size_t p) { return load_cell<V>(from + p * step); };
  const auto store_bins = [&](size_t q, const Points<V, 2>& bins) {
    simd::store(to + q * step, bins[0].re);
    simd::store(to + (q + 4) * step, bins[1].re);
    simd::store(to + q * step + sizeof(V), bins[0].im);
    simd::store(to + (q + 4) * step + sizeof(V), bins[1].im);
  };
  const auto eighth_turn = [](Complex<V> z) {
    return scaled<V>({z.re + z.im, z.im - z.re}, V(std::numbers::sqrt2 / 2));
  };
  const std::byte* const end = from + step;
  OPLANE_KEEP_ROLLED
  do {
    Points<V, 4> x;
    unrolled<4>([&](size_t p) { x[p] = point(p) + point(p + 4); });
    butterfly(x);
    store_bins(0, {x[0], x[2]});
    store_bins(2, {x[1], x[3]});
    unrolled<4>([&](size_t p) { x[p] = point(p) - point(p + 4); });
    const Points<V, 2> even = quarter_turns(x[0], x[2]);
    const Points<V, 2> odd = quarter_turns(x[1], x[3]);
    store_bins(1, {even[0] + eighth_turn(odd[0]), even[0] - eighth_turn(odd[0])});
    store_bins(3, quarter_turns(even[1], eighth_turn(odd[1])));
    from += kCellBytes<V>;
    to += kCellBytes<V>;
  } while (from != end);
}

// Any odd radix. Points p and radix - p share a cosine and a sine, which halves the products. Bins
// q and q + 1 are made together, so that each load serves two of them.
template <class V>
[[gnu::flatten]] void odd_pass(const FourierPass& pass, const std::byte* from,
                               std::byte* to) noexcept {
  constexpr size_t kRootBytes = kCellBytes<LaneOf<V>>;
  const size_t radix = pass.radix;
  const size_t signals = pass.signals;
  const size_t count = pass.length * signals;
  const std::byte* const twiddles = pass.twiddles;
  const std::byte* const all_roots = twiddles + pass.length * (radix - 1) * kRootBytes;
  // The sum and the difference of each two points.
  std::array<Points<V, 2>, kLargestRadix / 2> pairs;
  const Points<V, 2>* const end = pairs.data() + radix / 2;
  OPLANE_KEEP_ROLLED
  for (size_t i = pass.first, last = pass.last; i < last; ++i) {
    const size_t group = i / signals * (radix - 1);
    const auto store_bin = [&](size_t q, Complex<V> bin) {
      if (group != 0) bin = bin * twiddle<V>(twiddles, group + q - 1);
      store_cell(to, i + (group + q) * signals, bin);
    };
    Complex<V> total = load_cell<V>(from, i);
    OPLANE_KEEP_ROLLED
    for (size_t p = 1; 2 * p < radix; ++p) {
      const Complex<V> low = load_cell<V>(from, i + p * count);
      const Complex<V> high = load_cell<V>(from, i + (radix - p) * count);
      pairs[p - 1] = {low + high, low - high};
      total = total + pairs[p - 1][0];
    }
    store_cell(to, i + group * signals, total);
    const std::byte* roots = all_roots;
    OPLANE_KEEP_ROLLED
    for (size_t q = 1; 2 * q < radix; q += 2) {
      Points<V, 2> cosines = {load_cell<V>(from, i), load_cell<V>(from, i)};
      Points<V, 2> sines{};
      const Points<V, 2>* pair = pairs.data();
      OPLANE_KEEP_ROLLED
      do {
        unrolled<2>([&](size_t j) {
          cosines[j] = cosines[j] + scaled((*pair)[0], twiddle<V>(roots, j).re);
        });
        unrolled<2>(
            [&](size_t j) { sines[j] = sines[j] - scaled((*pair)[1], twiddle<V>(roots, j).im); });
        roots += 2 * kRootBytes;
      } while (++pair != end);
      OPLANE_KEEP_ROLLED
      for (size_t bin = q; bin < q + 2 && 2 * bin < radix; ++bin) {
        const auto [low, high] = quarter_turns(cosines[0], sines[0]);
        store_bin(bin, low);
        store_bin(radix - bin, high);
        cosines[0] = cosines[1];
        sines[0] = sines[1];
      }
    }
  }
}

template <class V>
FourierPass::Function function_of(const FourierPass& pass) {
  switch (pass.radix) {
    case 2:
      return fixed_pass<V, 2>;
    case 3:
      return fixed_pass<V, 3>;
    case 4:
      return pass.signals == 1 ? fixed_pass<V, 4, simd::Vector<V>> : fixed_pass<V, 4>;
    case 5:
      return fixed_pass<V, 5>;
    case 8:
      return pass_of_eight<V>;
    default:
      return odd_pass<V>;
  }
}

template <class V>
void mirror(size_t n, std::byte* cells) noexcept {
  OPLANE_KEEP_ROLLED
  for (size_t k = 0; 2 * k <= n; ++k) {
    const size_t opposite = k == 0 ? 0 : n - k;
    const Complex<V> low = load_cell<V>(cells, k);
    store_cell(cells, k, load_cell<V>(cells, opposite));
    store_cell(cells, opposite, low);
  }
}

template <class V>
void untangle(size_t n, const std::byte* twiddles, bool inverse, const std::byte* from,
              std::byte* to) noexcept {
  const Complex<V> first = load_cell<V>(from);
  const auto factor = V(inverse ? 1 : 0.5);
  if (inverse) {
    const V last = load_cell<V>(from, n).re;
    store_cell<V>(to, 0, {first.re + last, first.re - last});
  } else {
    store_cell<V>(to, 0, {first.re + first.im, V{}});
    store_cell<V>(to, n, {first.re - first.im, V{}});
  }
  OPLANE_KEEP_ROLLED
  for (size_t k = 1; 2 * k <= n; ++k) {
    const size_t source = inverse ? n - k : k;
    // Halving comes first, since the sums might overflow.
    const Complex<V> a = scaled(load_cell<V>(from, source), factor);
    const Complex<V> b = scaled(load_cell<V>(from, n - source), factor);
    const Complex<V> even = {a.re + b.re, a.im - b.im};
    const Complex<V> odd = Complex<V>{a.re - b.re, a.im + b.im} * twiddle<V>(twiddles, k);
    store_cell(to, k, even + odd);
    store_cell<V>(to, n - k, {even.re - odd.re, odd.im - even.im});
  }
}

template <class V>
[[gnu::noinline]] void accumulate(size_t n, const std::byte* from, std::byte* to) noexcept {
  OPLANE_KEEP_ROLLED
  for (; n >= kLanes<V>; n -= kLanes<V>, from += sizeof(V), to += sizeof(V)) {
    simd::store(to, simd::load<V>(to) + simd::load<V>(from));
  }
  if constexpr (simd::Vector<V>) accumulate<LaneOf<V>>(n, from, to);
}

template <class V>
[[gnu::noinline]] bool rescale(size_t n, double factor, std::byte* numbers) noexcept {
  const auto multiplier = V(factor);
  simd::MaskOf<V> has_overflowed{};
  OPLANE_KEEP_ROLLED
  for (; n >= kLanes<V>; n -= kLanes<V>, numbers += sizeof(V)) {
    const V x = simd::load<V>(numbers) * multiplier;
    simd::store(numbers, x);
    has_overflowed = has_overflowed || !simd::isfinite(x);
  }
  if constexpr (simd::Vector<V>) {
    if (!rescale<LaneOf<V>>(n, factor, numbers)) return false;
  }
  return !simd::any(has_overflowed);
}

template <class V>
void modulate(size_t n, const std::byte* factors, const std::byte* from, ptrdiff_t step,
              std::byte* to) noexcept {
  OPLANE_KEEP_ROLLED
  for (size_t k = 0; k < n; ++k) {
    const std::byte* const source = from + static_cast<ptrdiff_t>(k * kCellBytes<V>) * step;
    store_cell(to, k, load_cell<V>(source) * twiddle<V>(factors, k));
  }
}

template <class V>
constexpr LaneStages kStages = {kLanes<V>,   kCellBytes<V>, function_of<V>, mirror<V>,
                                untangle<V>, accumulate<V>, rescale<V>,     modulate<V>};

}  // namespace

const LaneStages& lane_stages(DType part, Engine engine) {
  const bool is_single = part == DType::kFloat32;
  if (engine == Engine::kAiCpu) return is_single ? kStages<float> : kStages<double>;
  return is_single ? kStages<simd::Vec<float>> : kStages<simd::Vec<double>>;
}

void warm(const std::byte* from, size_t bytes) noexcept {
  constexpr size_t kCacheLine = 64;
  OPLANE_KEEP_ROLLED
  for (size_t at = 0; at < bytes; at += kCacheLine) {
    [[maybe_unused]] const std::byte touched = static_cast<const volatile std::byte*>(from)[at];
  }
}

}  // namespace oplane::kernels
