#include "executor/plan/compose.h"

#include <cstdlib>

namespace oplane {

// A position in the temporary is a number whose digits are the feed's indices. Stepping along a
// dimension of `use` adds fixed digits, and so a fixed stride, as long as no digit ever carries.
std::optional<View> compose(const View& use, const View& feed) {
  Dims radices;
  Dims strides;
  for (size_t dim = feed.rank(); dim-- > 0;) {
    if (feed.shape[dim] == 1) continue;
    if (!radices.empty() && feed.strides[dim] == strides.back() * radices.back()) {
      radices.back() *= feed.shape[dim];
    } else {
      radices.push_back(feed.shape[dim]);
      strides.push_back(feed.strides[dim]);
    }
  }

  Dims lowest = Dims::filled(radices.size(), 0);
  Dims highest = lowest;
  // Adds the digits of `amount` to the bounds, and returns the distance that they stand for.
  const auto advance = [&](int64_t amount, int64_t lowest_times, int64_t highest_times) {
    int64_t distance = 0;
    for (size_t place = 0; place < radices.size(); ++place) {
      const int64_t digit = amount % radices[place];
      amount /= radices[place];
      lowest[place] += digit * lowest_times;
      highest[place] += digit * highest_times;
      distance += digit * strides[place];
    }
    return distance;
  };

  View composed = use;
  composed.dtype = feed.dtype;
  composed.buffer = feed.buffer;
  composed.offset = feed.offset + advance(use.offset / use.width(), 1, 1) * feed.width();
  for (size_t dim = 0; dim < use.rank(); ++dim) {
    const int64_t steps = use.shape[dim] - 1;
    const int64_t stride = use.strides[dim];
    composed.strides[dim] = stride < 0 ? advance(stride, steps, 0) : advance(stride, 0, steps);
  }
  for (size_t place = 0; place < radices.size(); ++place) {
    if (lowest[place] < 0 || highest[place] >= radices[place]) return std::nullopt;
  }
  return composed;
}

}  // namespace oplane
