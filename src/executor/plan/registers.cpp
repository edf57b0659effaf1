#include "executor/plan/registers.h"

#include <algorithm>

#include "core/storage.h"

namespace oplane {

uint32_t Registers::take(size_t width, bool holds_block) {
  std::vector<uint32_t>& free = free_[holds_block ? 1 : 0];
  if (free.empty()) return add({width, holds_block ? 0 : kBatch, holds_block, false});
  const uint32_t slot = free.back();
  free.pop_back();
  registers_[slot].width = std::max(registers_[slot].width, width);
  return slot;
}

uint32_t Registers::take_for_good(size_t width, size_t period) {
  return add({width, round_up(period, kBatch) + kBatch, period > 0, true});
}

uint32_t Registers::add(const Register& fresh) {
  registers_.push_back(fresh);
  return static_cast<uint32_t>(registers_.size() - 1);
}

void Registers::give_back(uint32_t slot) {
  if (slot == kNoSlot || registers_[slot].is_kept) return;
  free_[registers_[slot].holds_block ? 1 : 0].push_back(slot);
}

void Registers::lay_out(Program& program, size_t least) const {
  constexpr size_t kBudget = 32 << 10;
  size_t element_bytes = 1;
  for (const Register& each : registers_) element_bytes += each.holds_block ? each.width : 0;

  size_t capacity = kBatch;
  if (program.block != Program::kUnbounded) {
    while (program.block > least && program.block * element_bytes > kBudget) program.block /= 2;
    capacity = round_up(std::min(program.block, program.size), kBatch);
  }

  program.feeds_offset = registers_.size() * sizeof(Source);
  size_t end = round_up(program.feeds_offset + program.feeds.size() * sizeof(std::byte*),
                        Storage::kAlignment);
  std::vector<size_t> offsets;
  for (const Register& each : registers_) {
    offsets.push_back(end);
    end += ((each.holds_block ? capacity : 0) + each.extra) * each.width;
  }
  program.scratch_bytes = end;
  for (auto* instructions : {&program.prologue, &program.body}) {
    for (Instruction& instruction : *instructions) {
      instruction.register_offset = offsets[instruction.slot];
    }
  }
}

}  // namespace oplane
