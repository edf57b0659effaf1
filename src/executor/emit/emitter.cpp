#include "executor/emit/emitter.h"

#include <algorithm>
#include <atomic>
#include <utility>

#include "executor/emit/loop_code.h"
#include "executor/emit/loop_writer.h"
#include "executor/emit/words.h"
#include "executor/plan/compiler.h"

namespace oplane {
namespace {

using enum Instruction::Kind;

// With fewer elements, a step's time is mostly not its kernels'.
constexpr size_t kSmallestStep = 512;
// In primitives times elements: what the interpreter does in the time that compiling takes, and
// from where a plan is expected to make that up.
constexpr int64_t kCostOfCompiling = 1 << 21;
constexpr int64_t kLargePlan = 1 << 17;
// A lone loop has little work in a block, beside loading its constants.
constexpr size_t kLoopBlockBytes = 2048;
// Operands that are read in every turn of one loop. More pointers would not fit in registers.
constexpr size_t kMostStreams = 10;

class EmittedLoops final : public Emitted {
 public:
  void expect_many_runs() override {
    if (work_per_run >= kLargePlan) compile();
  }
  void count_run() noexcept override {
    if (is_compiled_) return;
    if (interpreted_work_ >= kCostOfCompiling) compile();
    interpreted_work_ += work_per_run;
  }
  bool is_compiled() const override { return is_compiled_; }
  bool can_run_on_this_thread() const noexcept override {
    return is_compiled_ && std::ranges::all_of(loops, &LoopCode::install);
  }

  // In the order of the program's kLoop instructions.
  std::vector<LoopCode> loops;
  int64_t work_per_run = 0;

 private:
  // If it fails, it is tried again after as much work.
  void compile() noexcept {
    interpreted_work_ = 0;
    auto next = loops.begin();
    bool has_places = true;
    for (Instruction& instruction : program.body) {
      if (instruction.kind != kLoop || !has_places) continue;
      instruction.map = next++->take_place();
      has_places = instruction.map != nullptr;
    }
    is_compiled_ = has_places && std::ranges::all_of(loops, &LoopCode::install);
    if (!is_compiled_) std::ranges::for_each(loops, &LoopCode::leave_place);
  }

  int64_t interpreted_work_ = 0;
  // A plan may be described while another thread runs it.
  std::atomic<bool> is_compiled_ = false;
};

// A run of cheap primitives, as it is gathered.
struct Run {
  std::vector<LoopValue> values;
  std::vector<ExpressionId> ids;
  // How often the run itself reads each value.
  std::vector<uint32_t> reads;
  size_t primitives = 0;
  size_t streams = 0;
  size_t widest = 1;
  // Of what it computes in, apart from casts and masks.
  size_t narrowest = kMaxWidth;

  size_t push(ExpressionId id, const LoopValue& value) {
    values.push_back(value);
    ids.push_back(id);
    reads.push_back(0);
    return ids.size() - 1;
  }

  // Whether the lanes of `kernel` suit it. Much narrower ones would fill too little of a vector.
  bool takes_lanes_of(const MapKernel& kernel) {
    widest = std::max<size_t>({widest, width_of(kernel.compute), width_of(kernel.result)});
    if (kernel.compute == kernel.result && kernel.result != DType::kBool) {
      narrowest = std::min<size_t>(narrowest, width_of(kernel.compute));
    }
    return widest < 4 * narrowest;
  }

  bool is_full() const {
    return values.size() + kMaxArity >= Program::kMostLoopSlots || streams >= kMostStreams;
  }
};

// Holds back each run of cheap primitives, and gives it one instruction.
class LoopCompiler final : public Compiler {
 public:
  LoopCompiler(const Compilation& job, EmittedLoops& emitted) : Compiler(job), emitted_(emitted) {}

 private:
  void add(ExpressionId id) override {
    const Expression& next = value(id);
    // What is loaded or hoisted does not wait for the loop, and so need not end it.
    if (next.is_load() || would_hoist(next)) return Compiler::add(id);
    if (recipe_of(*next.node).empty()) {
      flush();
      return Compiler::add(id);
    }
    while (run_.is_full() || !run_.takes_lanes_of(next.node->kernel())) flush();
    LoopValue result = {next.view.dtype, next.node};
    for (size_t i = 0; i < next.arity; ++i) {
      result.operands[i] = index_of(next.operands[i]);
      ++run_.reads[result.operands[i]];
    }
    run_.push(id, result);
    ++run_.primitives;
  }

  size_t index_of(ExpressionId id) {
    const auto known = std::ranges::find(run_.ids, id);
    if (known != run_.ids.end()) return static_cast<size_t>(known - run_.ids.begin());
    const Expression& operand = value(id);
    run_.streams += operand.home.is_uniform ? 0 : 1;
    return run_.push(id, {.dtype = operand.view.dtype, .is_uniform = operand.home.is_uniform});
  }

  void flush() override {
    Run run = std::exchange(run_, {});
    if (run.primitives == 0) return;
    // A lone primitive gains only by keeping a row's one value out of memory, and a comparison not
    // even then.
    const auto changes_by_row = [&](ExpressionId id) {
      return value(id).home.is_uniform && !value(id).home.is_hoisted;
    };
    if (run.primitives == 1 && (run.values.back().dtype == DType::kBool ||
                                std::ranges::none_of(run.ids, changes_by_row))) {
      return Compiler::add(run.ids.back());
    }

    Instruction loop = {.kind = kLoop, .access = static_cast<uint32_t>(program_.loop_slots.size())};
    std::vector<Instruction> stores;
    for (size_t i = 0; i < run.ids.size(); ++i) {
      Expression& each = value(run.ids[i]);
      if (run.values[i].node != nullptr) {
        run.values[i].is_wanted = each.readers.has_store || each.readers.pending > run.reads[i];
        each.home.slot = run.values[i].is_wanted ? aim(run.ids[i], stores) : Registers::kNoSlot;
      }
      if (!run.values[i].has_slot()) continue;
      program_.loop_slots.push_back(each.home.slot);
      ++loop.arity;
    }
    program_.body.push_back(loop);
    for (const Instruction& each : stores) program_.body.push_back(each);

    for (size_t i = 0; i < run.ids.size(); ++i) {
      if (run.values[i].node == nullptr) continue;
      const Expression& result = value(run.ids[i]);
      if (result.readers.pending == 0) registers_.give_back(result.home.slot);
      finish_reading(result);
    }
    emitted_.loops.emplace_back(write_loop(run.values));
    emitted_.work_per_run += static_cast<int64_t>(run.primitives * uint64_t{program_.size});
    block_bytes_ = emitted_.loops.size() == 1 ? kLoopBlockBytes : kBlockBytes;
  }

  // Finds a result its slot, and appends to `stores` what must follow the loop.
  uint32_t aim(ExpressionId id, std::vector<Instruction>& stores) {
    const size_t width = width_of(value(id).view.dtype);
    Instruction place = {.kind = kAimAtRegister, .slot = registers_.take(width)};
    for (const Store& each : job_.stage.stores) {
      if (job_.fusion.resolve(each.value) != id) continue;
      const uint32_t access = add_access(each.target);
      const bool is_direct = place.kind == kAimAtRegister && stores_directly(access);
      stores.push_back(
          {.kind = is_direct ? kStoreRest : kStore, .slot = place.slot, .access = access});
      if (is_direct) place = {.kind = kAimAtTensor, .slot = place.slot, .access = access};
    }
    program_.body.push_back(place);
    widest_ = std::max(widest_, width);
    uses_registers_ |= place.kind == kAimAtRegister || job_.stage.stores.size() > 1;
    return place.slot;
  }

  EmittedLoops& emitted_;
  Run run_;
};

}  // namespace

std::unique_ptr<Emitted> emit_loops(const Compilation& job, const Program& interpreted) {
  const auto may_join = [](const Instruction& each) {
    return each.map != nullptr || each.kind == kLoadRepeated;
  };
  if (loop_host.install == nullptr || interpreted.size < kSmallestStep ||
      std::ranges::count_if(interpreted.body, may_join) < 2) {
    return nullptr;
  }
  auto emitted = std::make_unique<EmittedLoops>();
  emitted->program = LoopCompiler(job, *emitted).run();
  if (emitted->loops.empty()) return nullptr;
  return emitted;
}

}  // namespace oplane
