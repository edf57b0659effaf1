// All that a plan depends on besides its graph.
#pragma once

#include <memory>
#include <vector>

#include "core/dims.h"
#include "kernels/kernel.h"

namespace oplane {

struct Compilation;
class Emitted;
struct Program;

// Compiles a stage again with emitted loops. Null where that would not pay.
using Emitter = std::unique_ptr<Emitted> (*)(const Compilation& job, const Program& interpreted);

struct PlanOptions {
  // The engine that gathers and scatters strided elements.
  Engine mover = Engine::kAiCore;
  // Operators on different engines never share a step, as on a real chip.
  bool separate_engines = false;
  Emitter emitter = nullptr;
  // It is a user's plan, and not a call that may never come again.
  bool will_run_often = false;
};

// How a launch's memory lies. The slots are the graph's and then the results'.
struct Arrangement {
  // Slots whose memory meets, where one of them is written, share a root.
  struct Alias {
    size_t root;
    int64_t distance;
    bool operator==(const Alias&) const = default;
  };

  // Empty if no slots meet.
  std::vector<Alias> aliases;
  // Of each result. Empty if all are row-major.
  std::vector<Dims> strides;
  // The results are the caller's tensors, and a routine may fail after it has written.
  bool guards_results = false;

  bool operator==(const Arrangement&) const = default;
};

}  // namespace oplane
