// The weights that resize one dimension.
#pragma once

#include <vector>

#include "kernels/image/resample.h"

namespace oplane {

struct Sampling {
  enum class Kind : uint8_t { kNearest, kNearestExact, kArea, kLinear, kCubic };

  Kind kind = Kind::kNearest;
  bool aligns_corners = false;
  bool antialiases = false;

  bool only_copies() const { return kind < Kind::kArea; }
};

// Both sizes are positive.
struct Stretch {
  int64_t from;
  int64_t to;
  // This many source positions span this many results. Their quotient would be rounded, and on a
  // long row that error grows to whole positions.
  double sources = 1;
  double results = 1;

  double scale() const { return sources / results; }
  bool is_unchanged() const { return from == to && (sources == results || from == 1); }
};

// The source that one of the nearest kinds gives the result at `position`.
uint32_t nearest_source(const Stretch& stretch, const Sampling& sampling, int64_t position);

// Some of the results, and the source positions that they are made from.
struct Strip {
  size_t first;
  size_t size;
  size_t source_first;
  size_t source_size;
};

class Filter {
 public:
  // For pixels of `dtype`: uint8, float32 or float64.
  Filter(const Stretch& stretch, const Sampling& sampling, DType dtype);

  size_t width() const { return width_; }
  // Starting at the result at `position`. Windows never move backwards.
  kernels::Taps taps(size_t position) const;
  // Strips of whole groups of pixels, each ending with the group that reaches either limit. From
  // then on, a window's start counts from its strip's `source_first`.
  std::vector<Strip> cut(size_t most_results, size_t most_sources);

 private:
  // Rounded up to whole groups of pixels.
  size_t size() const { return windows_.size(); }
  void store(const std::vector<double>& weights, DType dtype);
  void find_shares();

  std::vector<kernels::Window> windows_;
  std::vector<std::byte> weights_;
  std::vector<int16_t> shares_;
  size_t results_;
  size_t width_;
  size_t weight_bytes_;
  int shift_ = 0;
};

}  // namespace oplane
