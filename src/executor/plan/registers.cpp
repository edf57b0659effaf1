#include "executor/plan/registers.h"

#include <algorithm>
#include <utility>

#include "core/storage.h"

namespace oplane {

uint32_t Registers::take(size_t width) {
  for (uint32_t slot = 0; slot < registers_.size(); ++slot) {
    Register& candidate = registers_[slot];
    if (candidate.width == width && std::exchange(candidate.is_free, false)) return slot;
  }
  registers_.push_back({width, 0, true, false, false});
  return static_cast<uint32_t>(registers_.size() - 1);
}

uint32_t Registers::take_for_good(size_t width, size_t period) {
  registers_.push_back({width, round_up(period, kBatch) + kBatch, period > 0, true, false});
  return static_cast<uint32_t>(registers_.size() - 1);
}

void Registers::give_back(uint32_t slot) { registers_[slot].is_free = !registers_[slot].is_kept; }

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
