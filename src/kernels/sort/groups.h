// Searching and grouping. Keys are unsigned, of 4 or 8 bytes.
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
  // Where the rows were before they were sorted. If null, they are still to be sorted, which takes
  // 32 bytes of `scratch` a row.
  const uint32_t* order;
  std::byte* scratch;
  Engine engine;
  const uint32_t* weights;  // What each row counts for. Null stands for 1.
  uint32_t* firsts;         // Each group's first row.
  uint32_t* counts;         // Each group's size, unless null.
  uint32_t* group_of;       // Each row's group, unless null.
};

struct GroupFunctions {
  // Sorts the rows stably by one column. The last column comes first.
  void (*sort)(const Grouping& grouping, size_t column) noexcept;
  // Takes the sorted rows in [first, last), given the groups before them. Returns the groups after.
  size_t (*group)(const Grouping& grouping, size_t first, size_t last, size_t groups) noexcept;
};
GroupFunctions group(size_t key_width);

// A cheap first step towards the groups of a vector, which leaves little to sort when few elements
// are distinct. It keeps the elements in order, and drops those whose bits it remembers.
struct Sifting {
  const std::byte* elements;
  size_t length;
  bool is_float;  // Every NaN is then kept.
  std::byte* scratch;
  std::byte* kept;
  uint32_t* counts;   // How many elements each kept one stands for, unless null.
  uint32_t* kept_as;  // Which kept one stands for each element, unless null.
};

inline constexpr int64_t kSiftingScratchBytes = 1 << 18;

// Takes the elements in [first, last), given how many of those before were kept. Returns how many
// are kept now.
using SiftFunction = size_t (*)(const Sifting& sifting, size_t first, size_t last,
                                size_t kept) noexcept;
SiftFunction sift(size_t width);

}  // namespace oplane::kernels
