#pragma once

#include <vector>

#include "executor/program.h"

namespace oplane {

// One thread's run of a program.
class Machine {
 public:
  // No element from `end` on is touched.
  Machine(const Program& program, const Address* bases, std::byte* scratch, size_t end)
      : program_(program), bases_(bases), scratch_(scratch), end_(end) {}

  // Computes and stores the elements from `start` to the end.
  void run_from(size_t start);
  // The same for a run of `count` elements, given a routine's results for them.
  void run_on(const std::byte* results, size_t width, size_t start, size_t count);
  // Computes up to one block of each feed.
  const std::byte* const* read(size_t start, size_t count);

 private:
  void execute(const std::vector<Instruction>& instructions, size_t start, size_t count);
  void map(const Instruction& instruction, size_t start, size_t count);
  void loop(const Instruction& instruction, size_t count) const;
  Source aim(const Instruction& instruction, size_t start, size_t count) const;
  Source gather(const Instruction& instruction, size_t start, size_t count) const;
  Source load_repeated(const Instruction& instruction, size_t start) const;
  // Null unless `count` elements from `start` are a dense run.
  std::byte* in_memory(const Access& access, size_t start, size_t count) const;

  Address address(const Access& access) const {
    return access.is_handed ? handed_ : bases_[access.buffer] + access.offset;
  }
  Source* slots() const { return reinterpret_cast<Source*>(scratch_); }

  const Program& program_;
  const Address* bases_;
  std::byte* scratch_;
  size_t end_;
  // Where a routine's results would start, if all were there.
  Address handed_ = 0;
  bool has_started_ = false;
};

}  // namespace oplane
