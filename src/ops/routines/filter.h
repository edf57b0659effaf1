// The weights that resize one dimension.
#pragma once

#include <vector>

#include "kernels/resample.h"

namespace oplane {

struct Sampling {
  enum class Kind : uint8_t { kNearest, kNearestExact, kArea, kLinear, kCubic };

  Kind kind = Kind::kNearest;
  bool aligns_corners = false;
  bool antialiases = false;
};

// Both sizes are positive.
struct Stretch {
  int64_t from;
  int64_t to;
  double scale;  // Source positions per result.
};

class Filter {
 public:
  // For pixels of `dtype`: uint8, float32 or float64.
  Filter(const Stretch& stretch, const Sampling& sampling, DType dtype);

  // Rounded up to whole groups of pixels.
  size_t size() const { return windows_.size(); }
  size_t width() const { return width_; }
  // Starting at the result at `position`. Windows never move backwards.
  kernels::Taps taps(size_t position) const;

 private:
  void store(const std::vector<double>& weights, DType dtype);
  void find_shares(size_t count);

  std::vector<kernels::Window> windows_;
  std::vector<std::byte> weights_;
  std::vector<int16_t> shares_;
  size_t width_;
  size_t weight_bytes_;
  int shift_ = 0;
};

}  // namespace oplane
