#pragma once

#include <memory>

#include "executor/routine.h"
#include "kernels/reduce/reduce.h"
#include "kernels/reduce/rescale.h"

namespace oplane {

// A slab, which is [length, inner], of fewer elements than this costs more to set up than to
// gather.
inline constexpr int64_t kSmallSlab = 128;

// Reduces a feed of [outer, length, inner] to [outer, inner]. `outer` and `length` are the most
// that they can be, as one of them may be late.
struct ReduceTask {
  const kernels::ReduceKernel* kernel;
  const kernels::ReduceFunctions* functions;
  // Null if the kernel's degree is 0.
  const kernels::RescaleKernel* rescale;
  size_t outer;
  size_t length;
  size_t inner;
  // The outputs, in this order.
  bool gives_values;
  bool gives_indices;
  // The results are divided by the length less `correction`.
  bool divides;
  double correction;
  // The elements are squared first, and the square roots of the results taken last, part by part.
  bool squares;
  bool takes_root;
};

// Its one input, if it has any, is the result for a length of 0, which is otherwise refused.
std::unique_ptr<const Routine> make_reduce_routine(const ReduceTask& task);

// Any count of the first feed's elements as one run, pieced together in `spare` if need be.
const std::byte* read_whole(Frame& frame, size_t start, size_t count, size_t width,
                            std::byte* spare);

[[noreturn]] void refuse_empty_reduction();

}  // namespace oplane
