#pragma once

#include <memory>
#include <vector>

#include "executor/graph.h"
#include "executor/programs.h"

namespace oplane {

// What one run has bound and found.
struct Bindings {
  // By BufferId.
  const Address* bases;
  // By LengthId.
  size_t* lengths;
};

// One pass over memory, made of tasks that may run on any threads. See Routine for the contract.
class Step {
 public:
  virtual ~Step() = default;

  // The calling thread's scratch is followed by `shared_bytes`.
  virtual size_t start(const Bindings& bindings, std::byte* scratch) = 0;
  virtual void run(const Bindings& bindings, std::byte* scratch, size_t first,
                   size_t last) const noexcept = 0;
  virtual size_t next_phase(const Bindings& /*bindings*/, std::byte* /*scratch*/) { return 0; }
  virtual void finish(const Bindings& /*bindings*/, std::byte* /*scratch*/) {}
  // All four in one call, which is most of the time of a small step.
  virtual void run_whole(const Bindings& bindings, std::byte* scratch) = 0;
  virtual bool is_emitted() const { return false; }

  int64_t scratch_bytes = 0;
  int64_t shared_bytes = 0;
  // Roughly the simple operations of all its tasks, with late dimensions at their capacity.
  int64_t work = 0;
  // As a routine's, and known once a phase has begun.
  size_t chain_length = 1;
};

class Workers {
 public:
  // Runs the tasks in [first, last) before it returns. They are whole chains, and `scratch` is
  // for the calling thread.
  virtual void share(const Step& step, const Bindings& bindings, std::byte* scratch, size_t first,
                     size_t last) noexcept = 0;

 protected:
  ~Workers() = default;
};

// The planner makes steps with these three, which run/ defines.
// `domain` is any view that the program walks; its late dimension, if any, is outermost.
std::unique_ptr<Step> make_map_step(Programs programs, const View& domain);
// Both views have one shape, and their late dimension outermost.
std::unique_ptr<Step> make_copy_step(const View& from, const View& to, Engine engine);
// `programs` computes the node's feeds, or else what becomes of the results that it hands on.
std::unique_ptr<Step> make_routine_step(const Node& node, Programs programs);

// How many of a view's elements exist in this run.
class Extent {
 public:
  Extent() = default;
  explicit Extent(const View& view);

  size_t size(const Bindings& bindings) const {
    return late_ ? factor_ * bindings.lengths[late_.length] : factor_;
  }

 private:
  Late late_;
  size_t factor_ = 0;
};

}  // namespace oplane
