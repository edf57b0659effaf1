#include "heap.h"

#include <emscripten/heap.h>
#include <malloc.h>

#include <algorithm>
#include <cstdint>
#include <cstdlib>

#include "core/allocation.h"

// dlmalloc has these, but no header declares them.
extern "C" size_t malloc_footprint();
extern "C" size_t malloc_set_footprint_limit(size_t bytes);

namespace oplane::bindings {
namespace {

constexpr size_t kPageBytes = 1 << 16;
// One short of 4 GiB, so that the size fits in 32 bits.
constexpr uint32_t kMostPages = (1 << 16) - 1;

size_t limit = kMostPages * kPageBytes;
thread_local bool is_making_room = false;

uintptr_t address_of(const void* block) { return reinterpret_cast<uintptr_t>(block); }

// How much further the heap can grow.
size_t unclaimed_bytes() { return limit - std::min<size_t>(*emscripten_get_sbrk_ptr(), limit); }

// dlmalloc grows the heap by what a block needs beyond the free space at its end. Once that has
// failed, it asks for the whole block every time, and 3 GiB no longer fit after 1.5 were freed.
// With a limit of its own, it refuses a block without trying.
void forbid_failed_growth() { malloc_set_footprint_limit(malloc_footprint() + unclaimed_bytes()); }

// That limit overlooks the free space at the end, so it is lifted for a block that fits with it.
void* allocate_to_the_limit(size_t alignment, size_t bytes) {
  constexpr size_t kBookkeeping = 128;
  const size_t unclaimed = unclaimed_bytes();
  if (unclaimed > 0 && uint64_t{bytes} + alignment + kBookkeeping <=
                           unclaimed + static_cast<size_t>(mallinfo().keepcost)) {
    malloc_set_footprint_limit(SIZE_MAX);
  }
  void* const block = emscripten_builtin_memalign(alignment, bytes);
  forbid_failed_growth();
  return block;
}

void* allocate_after_making_room(size_t alignment, size_t bytes) {
  if (make_room != nullptr && !is_making_room) {
    // What it frees is not the doing of the code that is being measured.
    const size_t counted = allocated_bytes;
    is_making_room = true;
    make_room();
    is_making_room = false;
    allocated_bytes = counted;
  }
  return allocate_to_the_limit(alignment, bytes);
}

// Small blocks that are made after a large one often outlive it. Right above it, they would cut the
// free memory in two when it goes. So it moves up, and leaves them a gap below, unless dlmalloc
// already has room for them elsewhere. The gap is small beside the block and beside what is left.
void* leave_gap_below(void* block, size_t alignment, size_t bytes) {
  constexpr size_t kWidestGap = 12 << 20;
  const uintptr_t end = address_of(block) + bytes;
  const size_t gap_bytes = std::min(std::min<size_t>(bytes, limit - end) / 64, kWidestGap);
  void* gap = emscripten_builtin_malloc(gap_bytes);
  constexpr size_t kMostPadding = 64;
  if (gap != nullptr && address_of(gap) - end < kMostPadding) {
    emscripten_builtin_free(gap);
    emscripten_builtin_free(block);
    gap = emscripten_builtin_malloc(gap_bytes);
    block = emscripten_builtin_memalign(alignment, bytes);
  }
  emscripten_builtin_free(gap);
  return block;
}

void* allocate(size_t alignment, size_t bytes) {
  constexpr size_t kLarge = 1 << 20;
  void* block = emscripten_builtin_memalign(alignment, bytes);
  if (block == nullptr) block = allocate_after_making_room(alignment, bytes);
  if (block != nullptr && bytes >= kLarge) block = leave_gap_below(block, alignment, bytes);
  allocated_bytes += malloc_usable_size(block);
  return block;
}

}  // namespace

size_t heap_limit() { return limit; }

void limit_heap(uint32_t pages) {
  limit = std::min(pages, kMostPages) * kPageBytes;
  // It makes dlmalloc set itself up, before which it would take any limit for none.
  mallinfo();
  forbid_failed_growth();
}

}  // namespace oplane::bindings

// Storages, containers, `new` and exceptions all come through these.
// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name)
void* malloc(size_t bytes) { return oplane::bindings::allocate(1, bytes); }

void* aligned_alloc(size_t alignment, size_t bytes) {
  return oplane::bindings::allocate(alignment, bytes);
}

void free(void* block) {
  oplane::allocated_bytes -= malloc_usable_size(block);
  emscripten_builtin_free(block);
}
// NOLINTEND(readability-inconsistent-declaration-parameter-name)
