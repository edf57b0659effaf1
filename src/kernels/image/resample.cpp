#include "kernels/image/resample.h"

#include <algorithm>
#include <array>

#include "kernels/element.h"
#include "kernels/unroll.h"
#include "simd/fixed_point.h"
#include "simd/math/exact.h"

namespace oplane::kernels {
namespace {

using simd::LaneOf;
using simd::load;
using simd::store;

// V is a float, or a vector of them.
template <class V>
V weight_at(const std::byte* weights, size_t i) {
  const auto weight = load<LaneOf<V>>(weights + i * sizeof(LaneOf<V>));
  if constexpr (simd::Vector<V>) {
    return V::splat(weight);
  } else {
    return weight;
  }
}

// The error of a plain sum grows with its length, and would pass the bound beyond this many taps.
constexpr size_t kPlainTaps = 16;

// Sums short runs of `pixel_at(i)` times weight i. Each run starts from what adding the one before
// it rounded away.
template <class V>
[[gnu::always_inline]] inline V long_sum(size_t count, const std::byte* weights,
                                         const auto& pixel_at) {
  simd::Exact<V> total = {};
  OPLANE_KEEP_ROLLED
  for (size_t i = 0; i < count;) {
    V run = {};
    OPLANE_KEEP_ROLLED
    for (const size_t end = std::min(i + kPlainTaps, count); i < end; ++i) {
      run += load<V>(pixel_at(i)) * weight_at<V>(weights, i);
    }
    // An infinite total has NaN for its error.
    total =
        simd::exact_sum(total.rounded, run + simd::keep_if(!simd::isnan(total.error), total.error));
  }
  return total.rounded;
}

template <class V>
[[gnu::flatten]] void floats_across(size_t n, const Taps& taps, const std::byte* row, size_t step,
                                    std::byte* out) noexcept {
  const size_t pixel_bytes = step * sizeof(LaneOf<V>);
  const size_t weight_bytes = taps.width * sizeof(LaneOf<V>);
  const std::byte* weights = taps.weights;
  const auto each_window = [&](const auto& sum_from) {
    OPLANE_KEEP_ROLLED
    for (const Window window : std::span(taps.windows, n)) {
      store(out, sum_from(row + window.start * pixel_bytes, window.count));
      out += sizeof(V);
      weights += weight_bytes;
    }
  };
  if (taps.width > kPlainTaps) {
    return each_window([&](const std::byte* pixel, size_t count) {
      return long_sum<V>(count, weights, [&](size_t i) { return pixel + i * pixel_bytes; });
    });
  }
  each_window([&](const std::byte* pixel, size_t count) {
    V sum = load<V>(pixel) * weight_at<V>(weights, 0);
    OPLANE_KEEP_ROLLED
    for (size_t i = 1; i < count; ++i) {
      pixel += pixel_bytes;
      sum += load<V>(pixel) * weight_at<V>(weights, i);
    }
    return sum;
  });
}

template <class V>
void floats_down(size_t n, const Taps& taps, const std::byte* const* rows,
                 std::byte* out) noexcept {
  const size_t count = taps.windows->count;
  const std::byte* const weights = taps.weights;
  if (taps.width > kPlainTaps) {
    OPLANE_KEEP_ROLLED
    for (size_t at = 0; at < n * sizeof(LaneOf<V>); at += sizeof(V)) {
      store(out + at, long_sum<V>(count, weights, [&](size_t i) { return rows[i] + at; }));
    }
    return;
  }
  OPLANE_KEEP_ROLLED
  for (size_t at = 0; at < n * sizeof(LaneOf<V>); at += kPixelGroup * sizeof(V)) {
    const auto term = [&](size_t i, size_t pixel) {
      return load<V>(rows[i] + at + pixel * sizeof(V)) * weight_at<V>(weights, i);
    };
    std::array<V, kPixelGroup> sums;
    unrolled<kPixelGroup>([&](size_t pixel) { sums[pixel] = term(0, pixel); });
    OPLANE_KEEP_ROLLED
    for (size_t i = 1; i < count; ++i) {
      unrolled<kPixelGroup>([&](size_t pixel) { sums[pixel] += term(i, pixel); });
    }
    unrolled<kPixelGroup>([&](size_t pixel) { store(out + at + pixel * sizeof(V), sums[pixel]); });
  }
}

// One uint8 result from `byte_at(0)` and those after it.
std::byte weighted_byte(const std::byte* weights, size_t count, int shift, const auto& byte_at) {
  int32_t sum = 1 << (shift - 1);
  OPLANE_KEEP_ROLLED
  for (size_t i = 0; i < count; ++i) {
    sum += std::to_integer<int32_t>(byte_at(i)) * load<int16_t>(weights + 2 * i);
  }
  return static_cast<std::byte>(std::clamp(sum >> shift, 0, 255));
}

void bytes_across(size_t n, const Taps& taps, const std::byte* row, size_t /*step*/,
                  std::byte* out) noexcept {
  for (size_t x = 0; x < n; ++x) {
    const Window window = taps.windows[x];
    out[x] = weighted_byte(taps.weights + 2 * x * taps.width, window.count, taps.shift,
                           [&](size_t i) { return row[window.start + i]; });
  }
}

void bytes_down(size_t n, const Taps& taps, const std::byte* const* rows, std::byte* out) noexcept {
  for (size_t x = 0; x < n; ++x) {
    out[x] = weighted_byte(taps.weights, taps.windows->count, taps.shift,
                           [&](size_t i) { return rows[i][x]; });
  }
}

// Four pixels of four channels, in fixed point. One instruction weighs two taps of a pixel.
class PixelSums {
 public:
  explicit PixelSums(Vec<int32_t> half) : sums_{half, half, half, half} {}

  // `pairs` has each channel's two taps side by side, as 16-bit lanes.
  void add(size_t pixel, Vec<uint8_t> pairs, const std::byte* weights) {
    sums_[pixel] +=
        simd::dot_pairs(simd::reinterpret<int16_t>(pairs),
                        simd::reinterpret<int16_t>(Vec<int32_t>::splat(load<int32_t>(weights))));
  }

  Vec<uint8_t> rounded(int shift) const {
    return simd::narrow_saturating<uint8_t>(
        simd::narrow_saturating<int16_t>(sums_[0] >> shift, sums_[1] >> shift),
        simd::narrow_saturating<int16_t>(sums_[2] >> shift, sums_[3] >> shift));
  }

 private:
  std::array<Vec<int32_t>, kPixelGroup> sums_;
};

// The same bits as two taps give, eight channels at a time.
Vec<int16_t> lerp(Vec<uint16_t> from, Vec<uint16_t> to, Vec<int16_t> shares) {
  return simd::reinterpret<int16_t>(from) +
         simd::multiply_q15(simd::reinterpret<int16_t>(from - to), shares);
}

// `unpack` gives the first and the second taps of two pixels. It takes eight bytes from the start
// of each one's window, interleaved four at a time.
void lerp_pixels(size_t n, const Taps& taps, const std::byte* row, size_t step, std::byte* out,
                 const auto& unpack) {
  const Window* windows = taps.windows;
  const int16_t* shares = taps.shares;
  const auto two_pixels = [&](size_t x) {
    const auto bytes_of = [&](size_t i) {
      return Vec<uint32_t>::load_low<8>(row + windows[i].start * step);
    };
    const std::array<Vec<uint16_t>, 2> ends = unpack(zip_low(bytes_of(x), bytes_of(x + 1)));
    return lerp(ends[0], ends[1], Vec<int16_t>::load(shares + 4 * x));
  };
  OPLANE_KEEP_ROLLED
  for (const Window* const end = windows + n; windows != end; windows += kPixelGroup) {
    simd::narrow_saturating<uint8_t>(two_pixels(0), two_pixels(2)).store(out);
    shares += 4 * kPixelGroup;
    out += simd::kVectorBytes;
  }
}

[[gnu::flatten]] void lerp_across(size_t n, const Taps& taps, const std::byte* row, size_t step,
                                  std::byte* out) {
  if (step == 4) {
    return lerp_pixels(n, taps, row, 4, out, [](Vec<uint32_t> words) {
      const auto bytes = simd::reinterpret<uint8_t>(words);
      return std::array{widen_low(bytes), widen_high(bytes)};
    });
  }
  // Where byte c of each window lies, in 16-bit lanes. Bytes 4 to 7 come four places later.
  constexpr std::array<uint16_t, 8> kPicks = {0x8000, 0x8001, 0x8002, 0x8003,
                                              0x8004, 0x8005, 0x8006, 0x8007};
  const auto first =
      Vec<uint16_t>::from_raw(simd::hoisted(Vec<uint16_t>::load(kPicks.data()).raw()));
  const Vec<uint16_t> second = first + step + (((first & 3) + step) & 4);
  lerp_pixels(n, taps, row, step, out, [&](Vec<uint32_t> words) {
    const auto bytes = simd::reinterpret<uint16_t>(words);
    return std::array{swizzle(bytes, simd::reinterpret<uint8_t>(first)),
                      swizzle(bytes, simd::reinterpret<uint8_t>(second))};
  });
}

[[gnu::flatten]] void lerp_down(size_t n, int16_t share, const std::byte* upper,
                                const std::byte* lower, std::byte* out) {
  const Vec<int16_t> shares = share;
  OPLANE_KEEP_ROLLED
  for (size_t at = 0; at < n; at += simd::kVectorBytes) {
    const auto from = Vec<uint8_t>::load(upper + at);
    const auto to = Vec<uint8_t>::load(lower + at);
    simd::narrow_saturating<uint8_t>(lerp(widen_low(from), widen_low(to), shares),
                                     lerp(widen_high(from), widen_high(to), shares))
        .store(out + at);
  }
}

[[gnu::flatten]] void pixels_across(size_t n, const Taps& taps, const std::byte* row, size_t step,
                                    std::byte* out) noexcept {
  if (taps.shares != nullptr) return lerp_across(n, taps, row, step, out);
  // Lane c picks the bytes c and c + step, and zero above each.
  constexpr std::array<uint32_t, 4> kPicks = {0x80008000, 0x80018001, 0x80028002, 0x80038003};
  const auto picks = simd::reinterpret<uint8_t>(Vec<uint32_t>::load(kPicks.data()) + (step << 16));
  const int shift = taps.shift;
  const Vec<int32_t> half = 1 << (shift - 1);
  const size_t weight_bytes = 2 * taps.width;
  const std::byte* weights = taps.weights;
  const Window* const end = taps.windows + n;
  OPLANE_KEEP_ROLLED
  for (const Window* windows = taps.windows; windows != end; windows += kPixelGroup) {
    std::array<size_t, kPixelGroup> starts;
    unrolled<kPixelGroup>([&](size_t pixel) { starts[pixel] = windows[pixel].start * step; });
    PixelSums sums(half);
    const std::byte* from = row;
    const std::byte* const last = weights + weight_bytes;
    OPLANE_KEEP_ROLLED
    do {
      unrolled<kPixelGroup>([&](size_t pixel) {
        sums.add(pixel, swizzle(Vec<uint8_t>::load_low<8>(from + starts[pixel]), picks),
                 weights + pixel * weight_bytes);
      });
      from += 2 * step;
      weights += 4;
    } while (weights != last);
    weights += (kPixelGroup - 1) * weight_bytes;
    sums.rounded(shift).store(out);
    out += simd::kVectorBytes;
  }
}

[[gnu::flatten]] void pixels_down(size_t n, const Taps& taps, const std::byte* const* rows,
                                  std::byte* out) noexcept {
  if (taps.shares != nullptr) return lerp_down(n, *taps.shares, rows[0], rows[1], out);
  const int shift = taps.shift;
  const Vec<int32_t> half = 1 << (shift - 1);
  const size_t count = taps.windows->count;
  const std::byte* const weights = taps.weights;
  OPLANE_KEEP_ROLLED
  for (size_t at = 0; at < n; at += simd::kVectorBytes) {
    PixelSums sums(half);
    size_t i = 0;
    OPLANE_KEEP_ROLLED
    do {
      const auto upper = Vec<uint8_t>::load(rows[i] + at);
      const auto lower = Vec<uint8_t>::load(rows[i + 1] + at);
      const std::array pairs = {zip_low(upper, lower), zip_high(upper, lower)};
      unrolled<kPixelGroup>([&](size_t pixel) {
        const Vec<uint8_t> both = pairs[pixel / 2];
        sums.add(pixel,
                 simd::reinterpret<uint8_t>(pixel % 2 == 0 ? widen_low(both) : widen_high(both)),
                 weights + 2 * i);
      });
      i += 2;
    } while (i < count);
    sums.rounded(shift).store(out + at);
  }
}

template <class V>
constexpr Resampler kFloatResampler = {simd::kLanesOf<V>, floats_across<V>, floats_down<V>};

}  // namespace

Resampler resampler(DType dtype, Engine engine) {
  const bool has_vectors = engine == Engine::kAiCore;
  if (dtype == DType::kUInt8) {
    return has_vectors ? Resampler{4, pixels_across, pixels_down}
                       : Resampler{1, bytes_across, bytes_down};
  }
  if (dtype == DType::kFloat32) {
    return has_vectors ? kFloatResampler<Vec<float>> : kFloatResampler<float>;
  }
  return has_vectors ? kFloatResampler<Vec<double>> : kFloatResampler<double>;
}

}  // namespace oplane::kernels
