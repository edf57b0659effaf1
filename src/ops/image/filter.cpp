#include "ops/image/filter.h"

#include <algorithm>
#include <cmath>
#include <cstring>

#include "core/dims.h"
#include "core/error.h"
#include "simd/math/exact.h"

namespace oplane {
namespace {

using kernels::Window;
using Kind = Sampling::Kind;

constexpr int64_t kMostWeights = int64_t{1} << 27;
constexpr int kShareBits = 15;
constexpr int kMostFractionBits = 22;  // Leaves an int32 room for sums of bytes.

// The weight at a distance. As in PyTorch, the cubic is Pillow's if antialiased, else OpenCV's.
double profile(const Sampling& sampling, double distance) {
  const double x = std::abs(distance);
  if (sampling.kind == Kind::kLinear) return std::max(1 - x, 0.0);
  const double a = sampling.antialiases ? -0.5 : -0.75;
  // As products, which do not cancel near their zeros.
  if (x < 1) return (x - 1) * (((a + 2) * x - 1) * x - 1);
  return x < 2 ? a * (x - 1) * (x - 2) * (x - 2) : 0;
}

// How far from its centre a result reaches.
double reach_of(const Stretch& stretch, const Sampling& sampling) {
  if (sampling.kind == Kind::kArea) return stretch.scale() / 2;
  if (sampling.only_copies()) return 0;
  const double radius = sampling.kind == Kind::kCubic ? 2 : 1;
  return sampling.antialiases ? radius * std::max(stretch.scale(), 1.0) : radius;
}

// A position in the source, as a whole number and a small offset that keeps all its digits.
struct Place {
  double origin;
  double offset;
};

Place place_of(const Stretch& stretch, double position) {
  const double origin = std::floor(position * stretch.scale());
  const auto exact = simd::exact_product(position, stretch.sources);
  const auto whole = simd::exact_product(origin, stretch.results);
  const double rest = (exact.rounded - whole.rounded) + (exact.error - whole.error);
  return {origin, rest / stretch.results};
}

uint32_t clamped(const Stretch& stretch, double source) {
  return static_cast<uint32_t>(std::clamp(source, 0.0, static_cast<double>(stretch.from - 1)));
}

// Finds the window of the result at `position`, and adds its weights to zeros.
Window weigh(const Stretch& stretch, const Sampling& sampling, int64_t position, double* weights) {
  if (sampling.only_copies()) {
    weights[0] = 1;
    return {nearest_source(stretch, sampling, position), 1};
  }
  if (sampling.kind == Kind::kArea) {
    const int64_t first = position * stretch.from / stretch.to;
    const int64_t count = divide_up((position + 1) * stretch.from, stretch.to) - first;
    std::fill_n(weights, count, 1 / static_cast<double>(count));
    return {static_cast<uint32_t>(first), static_cast<uint32_t>(count)};
  }
  // A pixel's centre is half a position past its edge, unless centres themselves are aligned.
  const double half = sampling.aligns_corners && !sampling.antialiases ? 0 : 0.5;
  const Place place = place_of(stretch, static_cast<double>(position) + half);
  // Positions count from the place's origin.
  const double centre = place.offset - half;
  const auto inside = [&](double source) { return clamped(stretch, place.origin + source); };
  const double reach = reach_of(stretch, sampling);
  const double first = std::floor(centre - reach) + 1;
  const double last = sampling.antialiases ? std::floor(centre + reach) : first + 2 * reach - 1;
  const uint32_t start = inside(first);
  const Window window = {start, inside(last) - start + 1};
  if (sampling.antialiases) {
    const double widening = std::max(stretch.scale(), 1.0);
    simd::Exact<double> total = {};
    for (uint32_t i = 0; i < window.count; ++i) {
      weights[i] = profile(sampling, (start + i - place.origin - centre) / widening);
      total = simd::exact_sum(total.rounded, weights[i] + total.error);
    }
    for (uint32_t i = 0; i < window.count; ++i) weights[i] /= total.rounded;
    return window;
  }
  // Taps beyond an edge fall on it.
  for (int i = 0; i < 2 * reach; ++i) {
    weights[inside(first + i) - start] += profile(sampling, first + i - centre);
  }
  return window;
}

}  // namespace

uint32_t nearest_source(const Stretch& stretch, const Sampling& sampling, int64_t position) {
  const double half = sampling.kind == Kind::kNearestExact ? 0.5 : 0;
  const auto [origin, offset] = place_of(stretch, static_cast<double>(position) + half);
  // A factor such as 1.1 was rounded to a float64, which must not move a position off an edge.
  const double slack = stretch.results == std::floor(stretch.results) ? 0 : 0x1p-52 * (origin + 1);
  return clamped(stretch, origin + std::floor(offset + slack));
}

Filter::Filter(const Stretch& stretch, const Sampling& sampling, DType dtype)
    : results_(static_cast<size_t>(stretch.to)) {
  const double span = std::min(2 * reach_of(stretch, sampling), static_cast<double>(stretch.from));
  const int64_t room = round_up(static_cast<int64_t>(span), int64_t{2}) + 2;
  const auto size = round_up<int64_t>(stretch.to, kernels::kPixelGroup);
  if (size > kMostWeights / room) {
    fail(Status::kOutOfMemory, "resizing {} to {} takes too many weights; expected at most {}",
         stretch.from, stretch.to, kMostWeights);
  }
  windows_.resize(static_cast<size_t>(size));
  std::vector<double> weights(static_cast<size_t>(size * room));
  width_ = 0;
  for (int64_t position = 0; position < stretch.to; ++position) {
    double* const row = weights.data() + position * room;
    Window window = weigh(stretch, sampling, position, row);
    // An infinity times a weight of 0 would be NaN.
    while (window.count > 1 && row[window.count - 1] == 0) --window.count;
    windows_[static_cast<size_t>(position)] = window;
    width_ = std::max<size_t>(width_, round_up(window.count, 2U));
  }
  // The windows that fill the last group have no weight, and must not move backwards either.
  std::fill(windows_.begin() + stretch.to, windows_.end(), Window{windows_[results_ - 1].start, 1});
  store(weights, dtype);
  if (dtype == DType::kUInt8 && width_ == 2 && shift_ <= kShareBits) find_shares();
}

void Filter::find_shares() {
  shares_.resize(4 * size());
  for (size_t position = 0; position < results_; ++position) {
    int16_t pair[2];
    std::memcpy(pair, &weights_[position * weight_bytes_], sizeof(pair));
    if (pair[0] < 0 || pair[1] < 0 || pair[0] + pair[1] != 1 << shift_) return shares_.clear();
    std::fill_n(&shares_[4 * position], 4,
                static_cast<int16_t>(-(pair[1] << (kShareBits - shift_))));
  }
}

void Filter::store(const std::vector<double>& weights, DType dtype) {
  // Bytes take as many fraction bits as the largest weight leaves in an int16.
  const double largest = *std::ranges::max_element(weights);
  while (shift_ < kMostFractionBits && 0.5 + largest * (2 << shift_) < 0x8000) ++shift_;

  const size_t bytes = dtype == DType::kUInt8 ? sizeof(int16_t) : width_of(dtype);
  const size_t room = weights.size() / size();
  weight_bytes_ = width_ * bytes;
  weights_.resize(size() * weight_bytes_);
  for (size_t i = 0; i < size() * width_; ++i) {
    const double weight = weights[i / width_ * room + i % width_];
    const auto put = [&](auto value) { std::memcpy(&weights_[i * bytes], &value, sizeof(value)); };
    if (dtype == DType::kUInt8) {
      put(static_cast<int16_t>(weight * (1 << shift_) + std::copysign(0.5, weight)));
    } else if (dtype == DType::kFloat32) {
      put(static_cast<float>(weight));
    } else {
      put(weight);
    }
  }
}

std::vector<Strip> Filter::cut(size_t most_results, size_t most_sources) {
  std::vector<Strip> strips;
  for (size_t position = 0; position < size(); ++position) {
    Window& window = windows_[position];
    const bool is_full = strips.empty() || strips.back().size >= most_results ||
                         strips.back().source_size >= most_sources;
    if (is_full && position % kernels::kPixelGroup == 0) {
      strips.push_back({position, 0, window.start, 0});
    }
    Strip& strip = strips.back();
    window.start -= static_cast<uint32_t>(strip.source_first);
    strip.size += position < results_ ? 1 : 0;
    strip.source_size = std::max<size_t>(strip.source_size, window.start + window.count);
  }
  return strips;
}

kernels::Taps Filter::taps(size_t position) const {
  return {&windows_[position], &weights_[position * weight_bytes_], width_, shift_,
          shares_.empty() ? nullptr : &shares_[4 * position]};
}

}  // namespace oplane
