// NumPy's subscripts. They come as text, such as "1:, @, None", where each @ stands for the next
// tensor of a list.
#pragma once

#include <vector>

#include "lowering/arguments.h"

namespace oplane::ops {

// An integer tensor that indexes one dimension, or a mask over as many as it has.
struct Pick {
  View tensor;
  size_t dim;
  // The same, counted among the input's dimensions.
  size_t input_dim;
};

struct Subscripts {
  // What the integers, slices and new axes leave. The dimensions of the picks are still whole.
  View part;
  std::vector<Pick> picks;
  // How many of the other dimensions come before those that the picks broadcast to.
  size_t place = 0;
};

// Applies the arguments `index` and `tensors` to `input`.
Subscripts read_subscripts(const View& input, const Arguments& args);

}  // namespace oplane::ops
