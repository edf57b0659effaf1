#include <algorithm>
#include <cstring>

#include "core/cold.h"
#include "core/error.h"
#include "core/storage.h"
#include "executor/run/machine.h"
#include "executor/step.h"

namespace oplane {
namespace {

// Keeps the estimate of a step's work from overflowing.
constexpr int64_t kDearestElement = 1 << 20;

class RoutineStep final : public Step {
 public:
  OPLANE_COLD RoutineStep(const Node& node, Programs programs)
      : routine_(node.routine),
        caller_(node.label.caller),
        sets_length_(node.sets_length),
        programs_(std::move(programs)),
        program_bytes_(programs_.scratch_bytes()),
        read_limit_(programs_.block()),
        views_(node.inputs),
        input_count_(node.inputs.size()) {
    views_.insert(views_.end(), node.outputs.begin(), node.outputs.end());
    for (const View& view : views_) bound_.push_back({nullptr, &view});
    if (!node.feeds.empty()) extent_ = Extent(node.feeds.front());
    scratch_bytes = static_cast<int64_t>(program_bytes_) +
                    round_up<int64_t>(routine_->scratch_bytes(), Storage::kAlignment);
    shared_bytes = routine_->shared_bytes();
    auto elements = static_cast<int64_t>(programs_.interpreted.size);
    for (const View& view : views_) elements += view.size();
    work = programs_.interpreted.work() +
           elements * std::min(routine_->cost_per_element(), kDearestElement);
  }

  bool is_emitted() const override { return programs_.is_emitted(); }

  size_t start(const Bindings& bindings, std::byte* scratch) override {
    bind(bindings, scratch);
    return begin_phase(&Routine::start, bindings, scratch);
  }

  void run(const Bindings& bindings, std::byte* scratch, size_t first,
           size_t last) const noexcept override {
    StepFrame frame(*this, bindings, scratch);
    routine_->run(frame, first, last);
  }

  size_t next_phase(const Bindings& bindings, std::byte* scratch) override {
    ++phase_;
    return begin_phase(&Routine::next_phase, bindings, scratch);
  }

  void finish(const Bindings& bindings, std::byte* scratch) override {
    StepFrame frame(*this, bindings, scratch);
    blaming_caller([&] { routine_->finish(frame); });
  }

  [[gnu::flatten]] void run_whole(const Bindings& bindings, std::byte* scratch) override {
    bind(bindings, scratch);
    StepFrame frame(*this, bindings, scratch);
    blaming_caller([&] {
      for (size_t tasks = routine_->start(frame); tasks > 0; tasks = routine_->next_phase(frame)) {
        routine_->run(frame, 0, tasks);
        ++frame.phase;
      }
      routine_->finish(frame);
    });
  }

 private:
  class StepFrame final : public Frame {
   public:
    StepFrame(const RoutineStep& step, const Bindings& bindings, std::byte* memory)
        : machine_(step.programs_.for_this_thread(), bindings.bases, memory,
                   step.extent_.size(bindings)),
          is_followed_(!step.programs_.interpreted.body.empty()),
          length_(step.sets_length_ ? bindings.lengths + *step.sets_length_ : nullptr) {
      inputs = std::span(step.bound_).first(step.input_count_);
      outputs = std::span(step.bound_).subspan(step.input_count_);
      feed_size = step.extent_.size(bindings);
      read_limit = step.read_limit_;
      phase = step.phase_;
      scratch = memory + step.program_bytes_;
      shared = step.shared_;
    }

    const std::byte* const* read(size_t start, size_t count) override {
      return machine_.read(start, count);
    }
    void write(size_t start, size_t count, const std::byte* results) override {
      const size_t width = width_of(outputs[0].view->dtype);
      if (is_followed_) return machine_.run_on(results, width, start, count);
      std::memcpy(outputs[0].data + start * width, results, count * width);
    }
    void set_length(size_t length) override { *length_ = length; }

   private:
    Machine machine_;
    // By elementwise work, for a routine that has no feeds.
    bool is_followed_;
    size_t* length_;
  };

  void bind(const Bindings& bindings, std::byte* scratch) {
    programs_.count_run();
    BoundView* bound = bound_.data();
    for (View& view : views_) {
      bound++->data = pointer_to(bindings.bases[view.buffer] + static_cast<Address>(view.offset));
      if (view.late && view.late.length != sets_length_) {
        view.shape[view.late.dim] = static_cast<int64_t>(bindings.lengths[view.late.length]);
      }
    }
    if (sets_length_) bindings.lengths[*sets_length_] = 0;
    shared_ = scratch + scratch_bytes;
    phase_ = 0;
  }

  [[gnu::noinline]] size_t begin_phase(size_t (Routine::*begin)(Frame&) const,
                                       const Bindings& bindings, std::byte* scratch) {
    StepFrame frame(*this, bindings, scratch);
    size_t tasks = 0;
    blaming_caller([&] { tasks = ((*routine_).*begin)(frame); });
    if (tasks > 0) chain_length = routine_->chain_length(frame);
    return tasks;
  }

  void blaming_caller(const auto& action) const {
    try {
      action();
    } catch (Error& error) {
      error.blame(caller_);
      throw;
    }
  }

  std::shared_ptr<const Routine> routine_;
  const char* caller_;
  std::optional<LengthId> sets_length_;
  Programs programs_;
  size_t program_bytes_;
  size_t read_limit_;
  Extent extent_;
  // The inputs and then the outputs, as the current run has them.
  std::vector<View> views_;
  std::vector<BoundView> bound_;
  size_t input_count_;
  std::byte* shared_ = nullptr;
  size_t phase_ = 0;
};

}  // namespace

OPLANE_COLD std::unique_ptr<Step> make_routine_step(const Node& node, Programs programs) {
  return std::make_unique<RoutineStep>(node, std::move(programs));
}

}  // namespace oplane
