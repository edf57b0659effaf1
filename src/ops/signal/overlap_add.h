// Puts overlapping frames back together.
#pragma once

#include "lowering/builder.h"

namespace oplane::fourier {

// Frame i begins at sample i * hop. The result is `length` samples from `skipped` on.
struct Overlap {
  int64_t hop;
  int64_t skipped;
  int64_t length;
};

// Sums [..., frames, samples] in single or double precision, in the order of the frames.
View overlap_add(Builder& b, const View& frames, const Overlap& overlap);

}  // namespace oplane::fourier
