#pragma once

#include <string>
#include <vector>

#include "core/view.h"
#include "kernels/kernel.h"

namespace oplane {

// What users see of one step of a plan.
struct StepInfo {
  // The calls that run in it, with their casts and copies, in the order they were recorded.
  std::vector<const char*> ops;
  // What each of their nodes computes.
  std::vector<const char*> primitives;
  Engine engine = Engine::kAiCore;
  const char* reason = "";
  // Of its first output. A late dimension shows its capacity.
  DType dtype = DType::kFloat32;
  Dims shape;
  // Read and written, outside the blocks that fused operators hand to each other.
  int64_t bytes = 0;
  // Its cheap primitives run as loops that were compiled for it.
  bool is_emitted = false;

  // One line.
  std::string to_string() const;
};

// A part of the workspace, and the steps from `first_step` to `last_step` that use it.
struct Region {
  int64_t offset = 0;
  int64_t bytes = 0;
  size_t first_step = 0;
  size_t last_step = 0;
  // One step's blocks and scratch, rather than a tensor handed between steps.
  bool is_scratch = false;
};

// The steps, their engines and the layout of the workspace, as text.
std::string describe_plan(const std::vector<StepInfo>& steps, const std::vector<Region>& regions,
                          int64_t workspace_bytes);

// Hears of each step as it runs.
class Observer {
 public:
  virtual void before(const StepInfo& step) = 0;
  virtual void after(const StepInfo& step, bool was_emitted) = 0;

 protected:
  ~Observer() = default;
};

}  // namespace oplane
