#include "ops/image/filter.h"

#include <algorithm>
#include <cmath>
#include <cstring>

#include "core/dims.h"
#include "core/error.h"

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
  if (x < 1) return ((a + 2) * x - (a + 3)) * x * x + 1;
  return x < 2 ? ((a * x - 5 * a) * x + 8 * a) * x - 4 * a : 0;
}

// How far from its centre a result reaches.
double reach_of(const Stretch& stretch, const Sampling& sampling) {
  if (sampling.kind == Kind::kArea) return stretch.scale / 2;
  if (sampling.kind < Kind::kArea) return 0;
  const double radius = sampling.kind == Kind::kCubic ? 2 : 1;
  return sampling.antialiases ? radius * std::max(stretch.scale, 1.0) : radius;
}

// Finds the window of the result at `position`, and adds its weights to zeros.
Window weigh(const Stretch& stretch, const Sampling& sampling, int64_t position, double* weights) {
  const auto inside = [&](double source) {
    return static_cast<uint32_t>(std::clamp(source, 0.0, static_cast<double>(stretch.from - 1)));
  };
  const auto between = [&](double first, double last) {
    return Window{inside(first), inside(last) - inside(first) + 1};
  };
  const auto at = static_cast<double>(position);
  const double centre = stretch.scale * (at + 0.5);
  const double reach = reach_of(stretch, sampling);

  if (sampling.kind < Kind::kArea) {
    // PyTorch decides in single precision, which shows where a position falls on an edge.
    const double source =
        static_cast<float>(stretch.scale) * (sampling.kind == Kind::kNearest ? at : at + 0.5);
    weights[0] = 1;
    return {inside(stretch.scale == 1 ? at : static_cast<float>(source)), 1};
  }
  if (sampling.kind == Kind::kArea) {
    const int64_t first = position * stretch.from / stretch.to;
    const int64_t count = divide_up((position + 1) * stretch.from, stretch.to) - first;
    std::fill_n(weights, count, 1 / static_cast<double>(count));
    return {static_cast<uint32_t>(first), static_cast<uint32_t>(count)};
  }
  if (sampling.antialiases) {
    const Window window = between(centre - reach + 0.5, std::floor(centre + reach + 0.5) - 1);
    const double narrowing = 1 / std::max(stretch.scale, 1.0);
    double total = 0;
    for (uint32_t i = 0; i < window.count; ++i) {
      weights[i] = profile(sampling, (window.start + i - centre + 0.5) * narrowing);
      total += weights[i];
    }
    for (uint32_t i = 0; i < window.count; ++i) weights[i] /= total;
    return window;
  }
  // Taps beyond an edge fall on it.
  const double source = sampling.aligns_corners ? stretch.scale * at : centre - 0.5;
  const double first = std::floor(source) - reach + 1;
  const Window window = between(first, std::floor(source) + reach);
  for (int i = 0; i < 2 * reach; ++i) {
    weights[inside(first + i) - window.start] += profile(sampling, first + i - source);
  }
  return window;
}

}  // namespace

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
    const Window window = weigh(stretch, sampling, position, weights.data() + position * room);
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
