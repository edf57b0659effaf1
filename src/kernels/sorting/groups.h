// Searching, grouping and counting. Keys are unsigned, of 4 or 8 bytes.
#pragma once

#include "kernels/kernel.h"

namespace oplane::kernels {

// For each of `n` keys, how many of the `length` sorted ones are less, or with `right` not greater.
using SearchFunction = void (*)(size_t n, const std::byte* keys, const std::byte* sorted,
                                size_t length, bool right, uint32_t* out) noexcept;
SearchFunction search(size_t key_width);

// Rows of keys, among which equal ones form a group.
struct Grouping {
  const std::byte* keys;
  size_t rows;
  size_t columns;
  bool has_nan;  // The largest key then equals nothing.
  // The rows in sorted order. If null, they are sorted here, in `scratch`: 32 bytes a row.
  const uint32_t* order;
  std::byte* scratch;
  Engine engine;
  uint32_t* firsts;    // Each group's first row.
  uint32_t* counts;    // Each group's size.
  uint32_t* group_of;  // Each row's group.
};

// Returns the number of groups.
using GroupFunction = size_t (*)(const Grouping& grouping) noexcept;
GroupFunction group(size_t key_width);

// Adds each weight, or 1 if they are null, to its bin's total.
void tally(size_t n, const uint32_t* bins, const double* weights, double* totals) noexcept;

}  // namespace oplane::kernels
