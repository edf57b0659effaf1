// Picks an algorithm for a length, and makes its tables.
#pragma once

#include <memory>

#include "kernels/kernel.h"

namespace oplane::fourier {

enum class Kind : uint8_t {
  kForward,      // n complex numbers to n.
  kInverse,      // The same, backwards.
  kForwardReal,  // n real numbers to n / 2 + 1 complex ones.
  kInverseReal,  // The same, backwards.
};

// Chooses among the stages of a transform, each of which is at most one pass over its memory, so
// that a long transform can be done a stage at a time.
class Turns {
 public:
  Turns(size_t first, size_t count) : first_(first), count_(count) {}
  static Turns all() { return {0, SIZE_MAX}; }

  // Whether it is the next stage's turn.
  [[gnu::always_inline]] bool next() { return seen_++ - first_ < count_; }

 private:
  size_t first_;
  size_t count_;
  size_t seen_ = 0;
};

// An unscaled transform of one length, over cells (kernels/signal/fourier.h): one signal in each
// lane.
class Transform {
 public:
  virtual ~Transform() = default;
  // The three do not overlap. Between stages, all are left alone.
  virtual void run(const std::byte* from, std::byte* to, std::byte* scratch,
                   Turns& turns) const noexcept = 0;

  int64_t scratch_bytes = 0;
  size_t stage_count = 0;
};

struct Problem {
  Kind kind;
  // Positive, and even for the real kinds.
  int64_t length;
  // float32 or float64.
  DType part;
  // They lie side by side, ready to be the lanes.
  bool has_many_signals = false;

  // Whether one signal alone fills the lanes of a vector. Otherwise it takes a signal per lane.
  bool spreads() const;
};

// Its cells have one lane, unless this is the AI Core and the problem does not spread.
std::unique_ptr<const Transform> make_transform(const Problem& problem, Engine engine);

}  // namespace oplane::fourier
