#include <algorithm>
#include <cstdlib>

#include "core/cold.h"
#include "executor/run/machine.h"
#include "executor/step.h"
#include "kernels/layout/copy.h"

namespace oplane {
namespace {

// A step whose tasks are consecutive ranges of elements.
class RangeStep : public Step {
 public:
  RangeStep(const View& domain, size_t task_size) : extent_(domain), task_size_(task_size) {}

  size_t start(const Bindings& bindings, std::byte* /*scratch*/) override {
    size_ = extent_.size(bindings);
    tasks_ = size_ <= task_size_ ? std::min<size_t>(size_, 1) : divide_up(size_, task_size_);
    return tasks_;
  }

 protected:
  size_t first_element(size_t task) const { return task < tasks_ ? task * task_size_ : size_; }

 private:
  Extent extent_;
  size_t task_size_;
  size_t size_ = 0;
  size_t tasks_ = 0;
};

constexpr size_t kTaskSize = 8192;

class MapStep final : public RangeStep {
 public:
  OPLANE_COLD MapStep(Programs programs, const View& domain)
      : RangeStep(domain, kTaskSize), programs_(std::move(programs)) {
    scratch_bytes = static_cast<int64_t>(programs_.scratch_bytes());
    work = programs_.interpreted.work();
  }

  bool is_emitted() const override { return programs_.is_emitted(); }
  size_t start(const Bindings& bindings, std::byte* scratch) override {
    programs_.count_run();
    return RangeStep::start(bindings, scratch);
  }
  void run(const Bindings& bindings, std::byte* scratch, size_t first,
           size_t last) const noexcept override {
    Machine(programs_.for_this_thread(), bindings.bases, scratch, first_element(last))
        .run_from(first_element(first));
  }
  void run_whole(const Bindings& bindings, std::byte* scratch) override {
    if (const size_t tasks = start(bindings, scratch)) run(bindings, scratch, 0, tasks);
  }

 private:
  Programs programs_;
};

// A copy kernel takes two dimensions. The first is where the target is densest; the second is where
// the source is, which makes a transposition, or else one long enough to pay for the call.
Walk walk_for_copy(const View& from, const View& to) {
  constexpr size_t kSmallPlane = 512;
  constexpr size_t kSmallTransposition = 64;
  Walk walk(from, to);
  if (walk.rank() < 3 || to.late) return walk;
  size_t densest = 0;
  size_t longest = 1;
  for (size_t dim = 1; dim < walk.rank(); ++dim) {
    const ptrdiff_t stride = std::abs(walk.stride(dim));
    if (stride != 0 && stride < std::abs(walk.stride(densest))) densest = dim;
    if (walk.size(dim) > walk.size(longest)) longest = dim;
  }
  const size_t rows = std::max<size_t>(densest, 1);
  const bool is_small =
      walk.size(0) * walk.size(rows) < (densest == 0 ? kSmallPlane : kSmallTransposition);
  walk.choose_rows(is_small ? longest : rows);
  return walk;
}

// Whole rows, and enough of them for a transposition to use each cache line that it fetches.
size_t copy_task_size(const Walk& walk) {
  constexpr size_t kLongTask = 1 << 20;
  const size_t columns = walk.size(0);
  if (walk.rank() == 1) return kTaskSize;
  const size_t rows = std::clamp<size_t>(kLongTask / columns, 16, 64);
  return columns * std::max(std::min(rows, walk.size(1)), kTaskSize / columns);
}

class CopyStep final : public RangeStep {
 public:
  CopyStep(const View& from, const View& to, const Walk& walk, Engine engine)
      : RangeStep(to, copy_task_size(walk)),
        walk_(walk),
        copy_(kernels::copy(width_of(to.dtype), engine)),
        from_{from.buffer, static_cast<Address>(from.offset)},
        to_{to.buffer, static_cast<Address>(to.offset)} {
    work = (to.bytes() + from.unexpanded().bytes()) / static_cast<int64_t>(sizeof(float));
  }

  void run(const Bindings& bindings, std::byte* /*scratch*/, size_t first,
           size_t last) const noexcept override {
    const size_t start = first_element(first);
    walk_.read(copy_, bindings.bases[from_.buffer] + from_.offset,
               bindings.bases[to_.buffer] + to_.offset, start, first_element(last) - start);
  }
  void run_whole(const Bindings& bindings, std::byte* scratch) override {
    if (const size_t tasks = start(bindings, scratch)) run(bindings, scratch, 0, tasks);
  }

 private:
  struct Place {
    BufferId buffer;
    Address offset;
  };

  Walk walk_;
  CopyFunction copy_;
  Place from_;
  Place to_;
};

}  // namespace

Extent::Extent(const View& view) : late_(view.late) {
  Dims shape = view.shape;
  if (late_) shape[late_.dim] = 1;
  factor_ = static_cast<size_t>(shape.product());
}

OPLANE_COLD std::unique_ptr<Step> make_map_step(Programs programs, const View& domain) {
  return std::make_unique<MapStep>(std::move(programs), domain);
}

OPLANE_COLD std::unique_ptr<Step> make_copy_step(const View& from, const View& to, Engine engine) {
  return std::make_unique<CopyStep>(from, to, walk_for_copy(from, to), engine);
}

}  // namespace oplane
