#include "fuzz/trial.h"

#include <algorithm>
#include <cstring>
#include <optional>
#include <sstream>
#include <stdexcept>

#include "fuzz/allowance.h"
#include "fuzz/handles.h"
#include "fuzz/reference.h"

namespace oplane::fuzz {
namespace {

// Larger calls are only planned.
constexpr double kMostElements = 1 << 17;
constexpr int64_t kMostBytes = 4 << 20;
constexpr size_t kMostResults = 64;

bool is_small(const TensorSpec& tensor) {
  return tensor.bytes <= kMostBytes && element_count(tensor.shape) <= kMostElements;
}

// Phase 1 of a Fourier transform or a window fills a table of its length, which no Allowance sees.
bool is_slow_to_plan(const CallSpec& call) {
  const std::string name = call.name();
  if (!name.ends_with("fft") && !name.ends_with("stft") && !name.ends_with("Window")) return false;
  const auto is_long = [](int64_t size) { return size > 1 << 17 && size < int64_t{1} << 40; };
  const auto has_long = [&](const Shape& sizes) { return std::ranges::any_of(sizes, is_long); };
  return std::ranges::any_of(call.tensors, has_long, &TensorSpec::shape) ||
         std::ranges::any_of(call.arguments, has_long, &ArgumentSpec::integers);
}

// `randn` approximates no true result, so it has no bound, but it uses each engine's logarithm.
bool is_exact(const CallSpec& call) { return call.op->max_ulp == 0 && call.name() != "randn"; }

bool has_definite_values(const CallSpec& call) {
  if (std::string_view(call.op->signature).find("seed") == std::string_view::npos) {
    return !call.name().starts_with("empty");
  }
  return std::ranges::count(call.arguments, "seed", &ArgumentSpec::name) > 0;
}

class Trial {
 public:
  Trial(const Operator& op, Choices& choices, std::ostream* log)
      : choices_(choices), log_(log), call_(draw_call(choices, op)) {
    if (choices.one_in(4)) {
      platform_ = choices.among({"scalar", "scalar", "ascend910", "ascend910b", "ascend950"});
    }
  }

  Outcome run() {
    oplaneSetPlatform(platform_);
    if (log_ != nullptr) *log_ << "On " << platform_ << ": " << call_;
    if (is_slow_to_plan(call_)) return Outcome::kTooLarge;
    if (!create_tensors()) return Outcome::kRefused;
    const BoundCall bound(call_, [&](size_t index) { return handles_[index].get(); });
    if (!infer_outs(bound) || !create_tensors()) return Outcome::kRefused;
    if (log_ != nullptr) *log_ << "With outs: " << call_;

    const bool has_memory = std::ranges::all_of(call_.tensors, is_small);
    if (has_memory && !choices_.one_in(4) && !move_to_new_memory()) return Outcome::kRefused;
    const Plan plan = plan_call(bound);
    if (plan.status != OPLANE_OK) return Outcome::kRefused;
    if (!has_memory || plan.workspace_size > kMostBytes) return Outcome::kTooLarge;

    if (choices_.one_in(8)) misuse_workspace(plan);
    bool has_run = false;
    for (int runs = choices_.one_in(4) ? 2 : 1; runs > 0; --runs) {
      if ((!memory_ || choices_.one_in(3)) && !move_to_new_memory()) break;
      has_run = run_and_check(plan) || has_run;
    }
    return has_run ? Outcome::kRan : Outcome::kRefused;
  }

 private:
  void require(bool holds, const char* property) const {
    if (holds) return;
    std::ostringstream message;
    message << "Expected that " << property << ". On " << platform_ << ": " << call_;
    throw std::logic_error(message.str());
  }

  bool succeeded(OplaneStatus status) const {
    if (status == OPLANE_OK) return true;
    if (log_ != nullptr) *log_ << oplaneGetLastError() << '\n';
    require(std::string_view(oplaneGetLastError()).starts_with(call_.op->name),
            "a refusal names the operator");
    return false;
  }

  // Those that have no handle yet.
  bool create_tensors() {
    while (handles_.size() < call_.tensors.size()) {
      handles_.push_back(create_tensor(call_.tensors[handles_.size()], nullptr));
      if (!handles_.back()) return false;
    }
    return true;
  }

  bool infer_outs(const BoundCall& bound) {
    const OplaneCall call = bound.get();
    std::vector<OplaneTensorInfo> results(kMostResults);
    size_t count = 0;
    const OplaneStatus status = [&] {
      const Allowance limit;
      return oplaneInferResults(&call, results.data(), results.size(), &count);
    }();
    if (!succeeded(status)) return false;
    results.resize(call_.in_place ? 0 : std::min(count, kMostResults));
    draw_outs(choices_, call_, results);
    return true;
  }

  // The old memory is freed, so that any later use of it shows.
  bool move_to_new_memory() {
    const bool may_share = !choices_.one_in(4);
    if (log_ != nullptr) *log_ << (may_share ? "Bound as described\n" : "Bound apart\n");
    memory_.emplace(call_.tensors, may_share);
    for (size_t i = 0; i < handles_.size(); ++i) {
      const std::span<std::byte> bytes = memory_->of(i);
      if (oplaneSetTensorData(handles_[i].get(), bytes.data(), bytes.size()) != OPLANE_OK) {
        return false;
      }
    }
    return true;
  }

  size_t draw_allowance() {
    return choices_.one_in(24) ? choices_.below(1 << 15) : Allowance::kAmple;
  }

  Plan plan_call(const BoundCall& bound) {
    std::vector<OplaneTensor*> outs;
    outs.reserve(call_.outs.size());
    for (const size_t index : call_.outs) outs.push_back(handles_[index].get());
    const std::optional<Memory> before = memory_;
    Plan plan(bound, outs, draw_allowance());
    require(memory_ == before, "phase 1 writes no tensor");
    if (!succeeded(plan.status)) {
      require(!plan.executor && plan.workspace_size == 0, "a refusal gives no executor or size");
    } else if (choices_.one_in(16) || log_ != nullptr) {
      const char* text = nullptr;
      require(oplaneExplainExecutor(plan.executor.get(), &text) == OPLANE_OK,
              "a plan is explained");
      if (log_ != nullptr) *log_ << text << '\n';
    }
    return plan;
  }

  void misuse_workspace(const Plan& plan) {
    const auto size = static_cast<size_t>(plan.workspace_size);
    if (size == 0) return;
    const std::optional<Memory> before = memory_;
    const Block block(size + 8, {});
    const auto run = [&](void* workspace, size_t bytes) {
      return oplaneRun(workspace, bytes, plan.executor.get(), nullptr);
    };
    require(run(block.data(), size - 1) == OPLANE_WORKSPACE_TOO_SMALL &&
                run(block.data() + 8, size) == OPLANE_INVALID_ARGUMENT &&
                run(nullptr, size) == OPLANE_INVALID_ARGUMENT,
            "a short, misaligned or null workspace is refused");
    require(memory_ == before, "a refusal writes nothing");
  }

  OplaneStatus launch(const Plan& plan) {
    const auto filler = choices_.among({std::byte{0xFF}, std::byte{0x7F}, std::byte{0x01}});
    const Block workspace(static_cast<size_t>(plan.workspace_size), filler);
    OplaneStream* stream = nullptr;
    if (choices_.one_in(24)) oplaneCreateStream(&stream);
    oplaneSetThreads(choices_.one_in(24) ? 3 : 1);
    OplaneStatus status = [&] {
      const Allowance limit(draw_allowance());
      return oplaneRun(workspace.data(), plan.workspace_size, plan.executor.get(), stream);
    }();
    if (status == OPLANE_OK) status = oplaneSynchronizeStream(stream);
    oplaneDestroyStream(stream);
    oplaneSetThreads(1);
    return status;
  }

  bool run_and_check(const Plan& plan) {
    const Memory before = *memory_;
    const OplaneStatus status = launch(plan);
    if (!succeeded(status)) require(*memory_ == before, "a refusal writes nothing");
    if (status == OPLANE_OUT_OF_MEMORY) return false;
    if (status == OPLANE_OVERLAP && call_.outs.size() > 1) return false;

    oplaneSetPlatform(is_exact(call_) ? "scalar" : platform_);
    const Expected expected = run_plainly(call_, before);
    require(status == expected.status, "the status is that of the plain call");
    if (status != OPLANE_OK) return false;
    check_results(expected);
    check_surroundings(before);
    return true;
  }

  void check_results(const Expected& expected) const {
    const std::vector<size_t> targets = targets_of(call_);
    for (size_t i = 0; i < targets.size(); ++i) {
      const TensorSpec& tensor = call_.tensors[targets[i]];
      const Expected::Result& result = expected.results[i];
      require(shape_of(handles_[targets[i]].get()) == result.shape, "a late length is right");
      if (!has_definite_values(call_)) continue;
      const std::byte* wanted = result.elements.data();
      for (const int64_t position : byte_positions(tensor, result.shape)) {
        const std::byte* element = memory_->of(targets[i]).data() + position;
        require(same_value(tensor.dtype, element, wanted), "results are those of the plain call");
        wanted += width_of(tensor.dtype);
      }
    }
  }

  // Undoes the run's writes to its targets, which must leave the memory as it was.
  void check_surroundings(const Memory& before) const {
    const Memory undone = *memory_;
    for (const size_t target : targets_of(call_)) {
      const TensorSpec& tensor = call_.tensors[target];
      for (const int64_t position : byte_positions(tensor, tensor.shape)) {
        std::memcpy(undone.of(target).data() + position, before.of(target).data() + position,
                    width_of(tensor.dtype));
      }
    }
    require(undone == before, "a run writes only its outs");
  }

  Choices& choices_;
  std::ostream* log_;
  CallSpec call_;
  const char* platform_ = "simd128";
  std::vector<Handle<OplaneTensor>> handles_;
  std::optional<Memory> memory_;
};

}  // namespace

Outcome try_operator(const Operator& op, Choices& choices, std::ostream* log) {
  return Trial(op, choices, log).run();
}

}  // namespace oplane::fuzz
