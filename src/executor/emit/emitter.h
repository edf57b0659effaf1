// Emitted loops: a run of cheap primitives as one WebAssembly function, with its values in locals.
#pragma once

#include <cstdint>
#include <span>

#include "executor/plan_inputs.h"
#include "executor/programs.h"

namespace oplane {

// What compiles the loops. Without one, as natively, every step is interpreted.
struct LoopHost {
  // The function pointers from 1 to this are kept free for loops, by cmake/link_module.cmake.
  static constexpr size_t kPlaces = 512;

  enum class Outcome : uint8_t { kInstalled, kNoRoom, kRefused };

  // Makes `pointer` call the module's function, on the calling thread.
  Outcome (*install)(size_t pointer, const uint8_t* module, size_t bytes) = nullptr;
  bool has_shared_memory = false;
};

inline constinit LoopHost loop_host;

// An Emitter.
std::unique_ptr<Emitted> emit_loops(const Compilation& job, const Program& interpreted);

}  // namespace oplane
