// The two forms of a step's elementwise work, which give the same bits.
#pragma once

#include <algorithm>
#include <memory>

#include "executor/program.h"

namespace oplane {

// A program in which runs of cheap primitives are loops of machine code. See executor/emit.
class Emitted {
 public:
  virtual ~Emitted() = default;

  // Its loops are compiled in phase 1 if it is large and many runs are expected, and otherwise once
  // the runs so far have cost what compiling does.
  virtual void expect_many_runs() = 0;
  virtual void count_run() noexcept = 0;
  virtual bool is_compiled() const = 0;
  // Each thread has code of its own, which this compiles the first time.
  virtual bool can_run_on_this_thread() const noexcept = 0;

  Program program;
};

struct Programs {
  Program interpreted;
  std::unique_ptr<Emitted> emitted = nullptr;

  bool is_emitted() const { return emitted && emitted->is_compiled(); }
  void count_run() {
    if (emitted) emitted->count_run();
  }
  const Program& for_this_thread() const {
    return emitted && emitted->can_run_on_this_thread() ? emitted->program : interpreted;
  }

  // What suits either.
  size_t scratch_bytes() const {
    return std::max(interpreted.scratch_bytes, emitted ? emitted->program.scratch_bytes : 0);
  }
  size_t block() const {
    return std::min(interpreted.block, emitted ? emitted->program.block : SIZE_MAX);
  }
};

}  // namespace oplane
