// Fused elementwise work: a short list of kernels, run over one cache-sized block at a time.
#pragma once

#include <array>
#include <vector>

#include "executor/walk.h"

namespace oplane {

// A view that a program reads or writes.
struct Access {
  BufferId buffer = 0;
  Address offset = 0;
  size_t width = 0;
  Walk walk;
  CopyFunction copy = nullptr;
  // Neighbours along the innermost dimension are neighbours in memory.
  bool is_dense = false;
  // It is a routine's results, which exist only a run at a time.
  bool is_handed = false;
};

// Each value has a slot that says where it is, and a register for when it is not in a tensor.
struct Instruction {
  enum class Kind : uint8_t {
    // A dense run, used where it lies if it can be. A kernel reads whole batches, which a ragged
    // end does not have, while a store or a routine reads only the elements that there are.
    kLoadBatches,
    kLoadElements,
    // One value, for as long as the block stays in one row.
    kLoadRepeated,
    // A short repeating pattern: gathered once, with enough periods for a block at any phase, and
    // then loaded from that register.
    kGatherPattern,
    kLoadPattern,
    // Anything else, copied into the register.
    kGather,
    kMap,
    kMapAndStore,
    kStore,
    // An emitted loop finds its results' places in their slots, as it does its operands. Each is
    // the register, or for kAimAtTensor the tensor if it can be; kStoreRest stores it if not.
    kAimAtRegister,
    kAimAtTensor,
    kLoop,
    kStoreRest,
  };

  Kind kind = Kind::kLoadBatches;
  uint8_t arity = 0;
  uint32_t slot = 0;
  std::array<uint32_t, kMaxArity> operands{};
  MapFunction map = nullptr;
  size_t register_offset = 0;
  // For kLoop, where its `arity` slots start among the program's `loop_slots`.
  uint32_t access = 0;
  size_t period = 0;
};

struct Program {
  static constexpr size_t kUnbounded = SIZE_MAX / 2 / kBatch * kBatch;
  // The most values in an emitted loop, which keeps it quick to compile.
  static constexpr size_t kMostLoopSlots = 96;

  // What is the same for every block, and then the rest.
  std::vector<Instruction> prologue;
  std::vector<Instruction> body;
  std::vector<Access> accesses;
  // The slots that a routine reads.
  std::vector<uint32_t> feeds;
  std::vector<uint32_t> loop_slots;

  size_t size = 0;
  // Unbounded when no value has to pass through a register.
  size_t block = 0;
  // Blocks end at multiples of this, so that broadcast and padded rows are used where they lie.
  size_t row = kUnbounded;
  // It reads what it writes, so no element may be computed twice.
  bool is_in_place = false;
  // A row's last batch may run on into the next row, which is then computed again.
  bool overruns_rows = false;
  // It only loads one feed, which is one dense run in memory.
  bool is_one_run = false;
  // The slots, the feeds' addresses and then the registers.
  size_t feeds_offset = 0;
  size_t scratch_bytes = 0;

  int64_t work() const { return static_cast<int64_t>(size) * std::ssize(body); }
};

}  // namespace oplane
