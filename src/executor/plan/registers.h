#pragma once

#include <array>
#include <vector>

#include "executor/program.h"

namespace oplane {

// Hands out a program's slots, reuses them, and lays their registers out in its scratch.
class Registers {
 public:
  // Of a value that lives only inside an emitted loop.
  static constexpr uint32_t kNoSlot = UINT32_MAX;

  // For a value computed in every block. A register is as wide as the widest value that it holds.
  // One that only repeats a value needs no more than a batch.
  uint32_t take(size_t width, bool holds_block = true);
  // For one computed once: a batch, or with a `period` a block and that many more.
  uint32_t take_for_good(size_t width, size_t period);
  // Once for each time that it was taken. kNoSlot is ignored.
  void give_back(uint32_t slot);

  // Shrinks the program's block until the registers fit the cache, but not below `least`, and gives
  // each instruction its register. With an unbounded block they hold only a ragged end.
  void lay_out(Program& program, size_t least) const;

 private:
  struct Register {
    size_t width;
    size_t extra;
    bool holds_block;
    bool is_kept;
  };

  uint32_t add(const Register& fresh);

  std::vector<Register> registers_;
  // By whether they hold a block.
  std::array<std::vector<uint32_t>, 2> free_;
};

}  // namespace oplane
