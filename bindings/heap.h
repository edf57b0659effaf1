// The module's `malloc`: Emscripten's dlmalloc, with the rules that a heap needs when it cannot
// move its blocks and may fill the whole address space.
#pragma once

#include <cstddef>
#include <cstdint>

namespace oplane::bindings {

// The size that the module's memory can reach.
size_t heap_limit();
// In pages of 64 KiB.
void limit_heap(uint32_t pages);

// Frees what is kept only for speed. An allocation calls it, on its own thread, before it fails.
inline void (*make_room)() = nullptr;

}  // namespace oplane::bindings
