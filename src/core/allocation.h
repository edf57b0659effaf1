// Measures what a piece of code keeps, so that nothing has to declare its own size.
#pragma once

#include <cstddef>

namespace oplane {

// What this thread has allocated less what it has freed, modulo the size of the address space. The
// JavaScript module's allocator keeps it up to date. In any other program it stays 0.
inline constinit thread_local size_t allocated_bytes = 0;

// Adds to `total` what `action` allocates and does not free, less the older memory that it frees.
void count_allocations(size_t& total, const auto& action) {
  const size_t before = allocated_bytes;
  action();
  total += allocated_bytes - before;
}

}  // namespace oplane
