#include "kernels/nn/sample.h"

#include <algorithm>

#include "kernels/unroll.h"
#include "simd/functions.h"

namespace oplane::kernels {
namespace {

struct Tap {
  ptrdiff_t offset;
  double weight;
};

// The elements that one point blends: at most 4 by 4, or 2 by 2 by 2.
struct Taps {
  std::array<Tap, 16> items;
  size_t count;
};

// Where the padding takes a position from.
double brought_inside(const Sampling& sampling, double position, double size) {
  if (sampling.outside == Outside::kZeros) return position;
  if (sampling.outside == Outside::kReflection && !(position >= 0 && position <= size - 1)) {
    const double margin = sampling.aligns_corners ? 0 : 0.5;
    const double period = 2 * (size - 1 + 2 * margin);
    const double distance = std::abs(position + margin);
    const double phase = distance - period * std::floor(distance / period);
    position = std::min(phase, period - phase) - margin;
  }
  return position > 0 ? std::min(position, size - 1) : 0;
}

// Keys' cubic, with PyTorch's constant.
double cubic_weight(double distance) {
  constexpr double kA = -0.75;
  return distance <= 1 ? ((kA + 2) * distance - (kA + 3)) * distance * distance + 1
                       : ((kA * distance - 5 * kA) * distance + 8 * kA) * distance - 4 * kA;
}

// Replaces each tap by its neighbours along `dim` that lie inside the input.
[[gnu::noinline]] void spread(const Sampling& sampling, size_t dim, double position, Taps& taps) {
  const auto size = static_cast<double>(sampling.sizes[dim]);
  std::array<Tap, 4> along;
  size_t count = 0;
  const auto add = [&](double at, double weight) {
    if (!(at >= 0 && at < size)) return;
    along[count++] = {static_cast<ptrdiff_t>(static_cast<int64_t>(at) * sampling.strides[dim]),
                      weight};
  };
  if (sampling.blend != Blend::kCubic) position = brought_inside(sampling, position, size);
  const double below = std::floor(position);
  const double fraction = position - below;
  if (sampling.blend == Blend::kNearest) {
    add(simd::nearest(position), 1);
  } else if (sampling.blend == Blend::kLinear) {
    add(below, 1 - fraction);
    add(below + 1, fraction);
  } else {
    OPLANE_KEEP_ROLLED
    for (int step = -1; step <= 2; ++step) {
      add(brought_inside(sampling, below + step, size), cubic_weight(std::abs(step - fraction)));
    }
  }

  const size_t before = taps.count;
  taps.count *= count;
  // The first neighbour comes last, since it takes the place of the taps that the others read.
  OPLANE_KEEP_ROLLED
  while (count-- != 0) {
    OPLANE_KEEP_ROLLED
    for (size_t i = 0; i < before; ++i) {
      taps.items[count * before + i] = {taps.items[i].offset + along[count].offset,
                                        taps.items[i].weight * along[count].weight};
    }
  }
}

template <class T>
T position_of(const Sampling& sampling, size_t dim, T coordinate) {
  const auto size = static_cast<T>(sampling.sizes[dim]);
  return sampling.aligns_corners ? (coordinate + 1) / 2 * (size - 1)
                                 : ((coordinate + 1) * size - 1) / 2;
}

// Most points of an image have all four neighbours inside it, and need no list of them.
template <class T>
bool blend_inside(const Sampling& sampling, const std::byte* in, const std::byte* point,
                  std::byte* out) {
  std::array<double, 2> fractions;
  bool is_inside = true;
  unrolled<2>([&](size_t dim) {
    const auto position =
        position_of<double>(sampling, dim, simd::load<T>(point + dim * sizeof(T)));
    const double below = std::floor(position);
    fractions[dim] = position - below;
    is_inside = is_inside && below >= 0 && below + 1 < static_cast<double>(sampling.sizes[dim]);
    if (is_inside)
      in += static_cast<ptrdiff_t>(static_cast<int64_t>(below) * sampling.strides[dim]);
  });
  if (!is_inside) return false;
  const auto [across, down] = fractions;
  const ptrdiff_t right = sampling.strides[0];
  const auto row = [&](const std::byte* left) {
    return (1 - across) * simd::load<T>(left) + across * simd::load<T>(left + right);
  };
  OPLANE_KEEP_ROLLED
  for (size_t left = sampling.channels; left != 0; --left) {
    simd::store(out, static_cast<T>((1 - down) * row(in) + down * row(in + sampling.strides[1])));
    in += sampling.channel_stride;
    out += sampling.out_channel_stride;
  }
  return true;
}

template <class T>
void sample_points(const Sampling& sampling, const std::byte* in, size_t n, const std::byte* points,
                   std::byte* out) noexcept {
  const bool is_bilinear = sampling.blend == Blend::kLinear && sampling.rank == 2;
  OPLANE_KEEP_ROLLED
  for (; n != 0; --n, points += sampling.rank * sizeof(T), out += sizeof(T)) {
    if (is_bilinear && blend_inside<T>(sampling, in, points, out)) continue;
    Taps taps;
    taps.items[0] = {0, 1};
    taps.count = 1;
    OPLANE_KEEP_ROLLED
    for (size_t dim = 0; dim < sampling.rank; ++dim) {
      const T given = simd::load<T>(points + dim * sizeof(T));
      const T coordinate = simd::isnan(given) ? -1 : given;
      // A tie between two neighbours must round as it does in PyTorch. A blend gains from digits.
      spread(sampling, dim,
             sampling.blend == Blend::kNearest ? position_of(sampling, dim, coordinate)
                                               : position_of<double>(sampling, dim, coordinate),
             taps);
    }
    const std::byte* channel = in;
    std::byte* result = out;
    OPLANE_KEEP_ROLLED
    for (size_t left = sampling.channels; left != 0; --left) {
      double sum = 0;
      OPLANE_KEEP_ROLLED
      for (size_t i = 0; i < taps.count; ++i) {
        sum += taps.items[i].weight * simd::load<T>(channel + taps.items[i].offset);
      }
      simd::store(result, static_cast<T>(sum));
      channel += sampling.channel_stride;
      result += sampling.out_channel_stride;
    }
  }
}

}  // namespace

SampleFunction sample(DType dtype) {
  return dtype == DType::kFloat32 ? sample_points<float> : sample_points<double>;
}

}  // namespace oplane::kernels
