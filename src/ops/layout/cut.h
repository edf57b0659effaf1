#pragma once

#include <algorithm>

#include "core/dims.h"

namespace oplane {

// A length, cut into pieces of which only the last may be short.
struct Cut {
  Cut() = default;
  Cut(int64_t length, int64_t longest)
      : total(static_cast<size_t>(length)),
        step(static_cast<size_t>(std::clamp<int64_t>(longest, 1, length))),
        count(divide_up(total, step)) {}

  // Into as few pieces as that, but of nearly one length, which is a multiple of `unit` if it can
  // be.
  static Cut evenly(int64_t length, int64_t longest, int64_t unit = 1) {
    const int64_t pieces = divide_up(length, std::max<int64_t>(longest, 1));
    return {length, round_up(divide_up(length, pieces), unit)};
  }

  size_t length_from(size_t start) const { return std::min(step, total - start); }
  // A late size may turn out less than `total`, and the pieces beyond it empty.
  size_t length_from(size_t start, int64_t size) const {
    return std::min(step, std::max(static_cast<size_t>(size), start) - start);
  }
  // Removes this cut's digit from a task's number, and gives the start of that piece.
  size_t take(size_t& task) const {
    const size_t piece = task % count;
    task /= count;
    return piece * step;
  }

  size_t total = 0;
  size_t step = 0;
  size_t count = 0;
};

}  // namespace oplane
