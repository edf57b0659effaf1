#pragma once

#include <vector>

#include "kernels/kernel.h"

namespace oplane {

// The module of one loop. Equal ones share a place in the function table. A place that nothing
// holds keeps its compiled code until it is needed for another, so the host never has more than
// kPlaces.
class LoopCode {
 public:
  explicit LoopCode(std::vector<uint8_t> module);
  LoopCode(LoopCode&& other) noexcept;
  ~LoopCode() { leave_place(); }

  // Null if all places are held.
  MapFunction take_place() noexcept;
  void leave_place() noexcept;
  // Needs a place. Compiles the module, unless the calling thread has it there already.
  bool install() const noexcept;

 private:
  static constexpr size_t kNowhere = SIZE_MAX;

  std::vector<uint8_t> module_;
  // Stands for the module, so that a place need not keep it. Two of 512 modules share one by chance
  // less often than once in 2^46.
  uint64_t hash_ = 0;
  size_t place_ = kNowhere;
};

}  // namespace oplane
