#include "executor/run/machine.h"

#include <algorithm>
#include <cstring>
#include <utility>

#include "simd/functions.h"

namespace oplane {
namespace {

constexpr size_t whole_batches(size_t count) { return (count + kBatch - 1) & ~(kBatch - 1); }

// Fills a batch with one element.
template <class T>
void splat(const std::byte* element, std::byte* batch) {
  const auto vector = simd::Vec<T>::splat(simd::load<T>(element));
  for (size_t i = 0; i < sizeof(T); ++i) vector.store(batch + i * sizeof vector);
}

void splat(const std::byte* element, size_t width, std::byte* batch) {
  if (width == 4) return splat<uint32_t>(element, batch);
  if (width == 8) return splat<uint64_t>(element, batch);
  if (width == 2) return splat<uint16_t>(element, batch);
  if (width == 1) return splat<uint8_t>(element, batch);
  for (size_t i = 0; i < kBatch; ++i) std::memcpy(batch + i * kMaxWidth, element, kMaxWidth);
}

}  // namespace

void Machine::run_from(size_t start) {
  if (!program_.prologue.empty() && !std::exchange(has_started_, true)) {
    execute(program_.prologue, 0, 1);
  }
  // V8 optimises a loop while it runs, but uses the result only from its next call.
  const size_t longest = std::min<size_t>(program_.block, 1 << 14);
  size_t row_end = program_.row < end_ ? start - start % program_.row : start;
  while (start < end_) {
    row_end += std::min(program_.row, end_ - row_end);
    const size_t length = row_end - start;
    const bool overruns = program_.overruns_rows && end_ - row_end >= kBatch;
    const size_t batched_end = start + (overruns ? whole_batches(length) : length & ~(kBatch - 1));
    while (start < batched_end) {
      const size_t count = std::min(longest, batched_end - start);
      execute(program_.body, start, count);
      start += count;
    }
    if (start < row_end) {
      // Redoing part of the last batch is quicker than taking the ragged end through registers.
      if (length >= kBatch && !program_.is_in_place) start = row_end - kBatch;
      execute(program_.body, start, row_end - start);
    }
    start = row_end;
  }
}

void Machine::run_on(const std::byte* results, size_t width, size_t start, size_t count) {
  handed_ = address_of(results) - start * width;
  end_ = start + count;
  run_from(start);
}

const std::byte* const* Machine::read(size_t start, size_t count) {
  auto* const feeds = reinterpret_cast<const std::byte**>(scratch_ + program_.feeds_offset);
  if (program_.is_one_run) {
    const Access& access = program_.accesses[0];
    feeds[0] = pointer_to(address(access) + start * access.width);
    return feeds;
  }
  if (!std::exchange(has_started_, true)) execute(program_.prologue, 0, 1);
  execute(program_.body, start, count);
  for (size_t i = 0; i < program_.feeds.size(); ++i) {
    feeds[i] = slots()[program_.feeds[i]].data;
  }
  return feeds;
}

inline std::byte* Machine::in_memory(const Access& access, size_t start, size_t count) const {
  if (!access.is_dense || count > end_ - start) return nullptr;
  const Walk::Run run = access.walk.run_from(start);
  return run.count >= count ? pointer_to(address(access) + run.offset) : nullptr;
}

Source Machine::gather(const Instruction& instruction, size_t start, size_t count) const {
  const Access& access = program_.accesses[instruction.access];
  std::byte* const block = scratch_ + instruction.register_offset;
  access.walk.read(access.copy, address(access), address_of(block) - start * access.width, start,
                   count);
  return Source::run(block);
}

// A block that overruns its row keeps that row's value, since the next is computed again.
Source Machine::load_repeated(const Instruction& instruction, size_t start) const {
  const Access& access = program_.accesses[instruction.access];
  const Walk::Run run = access.walk.run_from(start);
  std::byte* const batch = scratch_ + instruction.register_offset;
  splat(pointer_to(address(access) + run.offset), access.width, batch);
  return Source::repeated(batch);
}

inline void Machine::map(const Instruction& instruction, size_t start, size_t count) {
  std::array<Source, kMaxArity> inputs;
  for (size_t i = 0; i < instruction.arity; ++i) inputs[i] = slots()[instruction.operands[i]];

  const Access* const target = instruction.kind == Instruction::Kind::kMapAndStore
                                   ? &program_.accesses[instruction.access]
                                   : nullptr;
  std::byte* const direct =
      target != nullptr && count % kBatch == 0 ? in_memory(*target, start, count) : nullptr;
  std::byte* const out = direct != nullptr ? direct : scratch_ + instruction.register_offset;
  instruction.map(whole_batches(count), inputs.data(), out);

  // A lone element stands for a whole batch, which is how the prologue's values repeat.
  const Source result = count == 1 ? Source::repeated(out) : Source::run(out);
  slots()[instruction.slot] = result;
  if (target != nullptr && direct == nullptr) {
    target->walk.write(target->copy, address(*target), result, start, count);
  }
}

Source Machine::aim(const Instruction& instruction, size_t start, size_t count) const {
  const bool may_be_direct =
      instruction.kind == Instruction::Kind::kAimAtTensor && count % kBatch == 0;
  const std::byte* const direct =
      may_be_direct ? in_memory(program_.accesses[instruction.access], start, count) : nullptr;
  return Source::run(direct != nullptr ? direct : scratch_ + instruction.register_offset);
}

[[gnu::noinline]] void Machine::loop(const Instruction& instruction, size_t count) const {
  std::array<Source, Program::kMostLoopSlots> places;
  const uint32_t* const wanted = &program_.loop_slots[instruction.access];
  for (size_t i = 0; i < instruction.arity; ++i) places[i] = slots()[wanted[i]];
  instruction.map(whole_batches(count), places.data(), nullptr);
}

void Machine::execute(const std::vector<Instruction>& instructions, size_t start, size_t count) {
  using enum Instruction::Kind;
  for (const Instruction& instruction : instructions) {
    Source& value = slots()[instruction.slot];
    switch (instruction.kind) {
      case kMap:
      case kMapAndStore:
        map(instruction, start, count);
        break;
      case kLoadBatches:
      case kLoadElements: {
        const size_t needed = instruction.kind == kLoadBatches ? whole_batches(count) : count;
        const std::byte* run = in_memory(program_.accesses[instruction.access], start, needed);
        value = run != nullptr ? Source::run(run) : gather(instruction, start, count);
        break;
      }
      case kLoadRepeated:
        value = load_repeated(instruction, start);
        break;
      case kGather:
        value = gather(instruction, start, count);
        break;
      case kGatherPattern:
        gather(instruction, 0, std::min(program_.size, program_.block + instruction.period));
        break;
      case kLoadPattern: {
        const size_t width = program_.accesses[instruction.access].width;
        value = Source::run(scratch_ + instruction.register_offset +
                            start % instruction.period * width);
        break;
      }
      case kAimAtRegister:
      case kAimAtTensor:
        value = aim(instruction, start, count);
        break;
      case kLoop:
        loop(instruction, count);
        break;
      case kStoreRest:
        if (value.data != scratch_ + instruction.register_offset) break;
        [[fallthrough]];
      case kStore: {
        const Access& target = program_.accesses[instruction.access];
        target.walk.write(target.copy, address(target), value, start, count);
        break;
      }
    }
  }
}

}  // namespace oplane
