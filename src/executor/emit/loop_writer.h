#pragma once

#include <array>
#include <span>
#include <vector>

#include "executor/graph.h"

namespace oplane {

// An operand of a loop, or the result of a node in it.
struct LoopValue {
  DType dtype;
  // Null for an operand.
  const Node* node = nullptr;
  // Earlier values.
  std::array<size_t, kMaxArity> operands{};
  // An operand that repeats one element.
  bool is_uniform = false;
  // A result that is stored.
  bool is_wanted = false;

  bool has_slot() const { return node == nullptr || is_wanted; }
};

// A module whose function is a MapFunction that ignores `out`. Instead it has a Source for each
// value that `has_slot`, in order. A result may go where an operand of its width is.
std::vector<uint8_t> write_loop(std::span<const LoopValue> values);

}  // namespace oplane
