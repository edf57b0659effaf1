// The work that is not elementwise: reductions, selections, sorts, products and transforms.
#pragma once

#include <span>

#include "core/view.h"

namespace oplane {

// A view with its address bound. A late dimension has its actual size.
struct BoundView {
  std::byte* data;  // The first element; the view's offset is already applied.
  const View* view;

  template <class T>
  T* as() const {
    return reinterpret_cast<T*>(data);
  }
};

// What a running routine sees. Each thread has its own.
class Frame {
 public:
  // `read` takes at least this many elements at a time.
  static constexpr size_t kShortestLimit = 256;

  std::span<const BoundView> inputs;
  // The one whose length this routine sets has its capacity as its size.
  std::span<const BoundView> outputs;
  // The number of elements in each feed.
  size_t feed_size = 0;
  // The most that one `read` takes; unbounded when the feeds simply lie in memory. It varies with
  // what was fused, so a result must not depend on it.
  size_t read_limit = 0;
  // The phase that is running, from 0.
  size_t phase = 0;
  // Uninitialised and 16-byte aligned: one for this thread, and one for the whole routine.
  std::byte* scratch = nullptr;
  std::byte* shared = nullptr;

  // For each feed, its `count` (positive) elements from row-major position `start` as a dense
  // run, valid until the next call. Reading again computes again.
  virtual const std::byte* const* read(size_t start, size_t count) = 0;
  // For a routine that hands its results on: `count` (positive) of them, from row-major position
  // `start`. Each is written once. Long runs cost less.
  virtual void write(size_t start, size_t count, const std::byte* results) = 0;
  virtual void set_length(size_t length) = 0;

 protected:
  ~Frame() = default;
};

// The length of a chain that has all the tasks of a step.
inline constexpr size_t kOneChain = SIZE_MAX;

// A run is `start`, the tasks of one or more phases, and `finish`. All tasks of a phase end before
// any of the next begins. A routine is immutable once planned, and allocates only to fail.
class Routine {
 public:
  virtual ~Routine() = default;

  // What it computes, as plans show it. The text outlives the routine.
  virtual const char* name() const = 0;
  // Whether `next_phase` or `finish` may throw, as when a pivot turns out to be zero. The outputs
  // then reach a caller's tensors only once it has succeeded, at the cost of a copy.
  virtual bool can_fail_after_writing() const { return false; }
  // Whether the one output that it updates may have any strides. An in-place call then hands it the
  // caller's tensor itself, rather than a copy that is copied back.
  virtual bool updates_any_view() const { return false; }
  // Whether an output that nothing reads may be replaced by an empty one, which it then skips.
  virtual bool skips_empty_outputs() const { return false; }

  // Whether it gives its results to `Frame::write` rather than store them, so that the elementwise
  // work that follows can be fused in. It has no feeds, and one output, which is not late.
  virtual bool hands_results_on() const { return false; }

  virtual int64_t scratch_bytes() const { return 0; }
  virtual int64_t shared_bytes() const { return 0; }
  // Roughly the simple operations per element of its operands; only dear steps go to other threads.
  virtual int64_t cost_per_element() const { return 1; }
  // How many consecutive tasks must run in order on one thread, where they find its scratch as they
  // left it. Such work is still cut into tasks, because a stream without threads yields only
  // between them. It is asked once each phase has begun.
  virtual size_t chain_length(const Frame& /*frame*/) const { return 1; }

  // Refuses bad data, such as an index out of range, before anything is written. Returns the number
  // of tasks in the first phase, which must not depend on the number of threads.
  virtual size_t start(Frame& /*frame*/) const { return 1; }
  // Does the tasks in [first, last). They may be split in any way, and chains may run in any order
  // or at once.
  virtual void run(Frame& frame, size_t first, size_t last) const noexcept = 0;
  // After each phase that had tasks, on one thread, with `frame.phase` already counting the next.
  // Returns the number of tasks in that one, or 0 when the work is over. Only `shared` and the
  // outputs carry values from one phase to another.
  virtual size_t next_phase(Frame& /*frame*/) const { return 0; }
  // After all phases, on one thread.
  virtual void finish(Frame& /*frame*/) const {}
};

}  // namespace oplane
