// The executor's one sort, so that the download holds its code once.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

namespace oplane {

// Stands for the element at `index` of some list.
struct Ranked {
  int64_t key;
  size_t index;
};

// By key, and equal keys by index. Allocates nothing.
void sort_by_key(std::span<Ranked> entries);

}  // namespace oplane
