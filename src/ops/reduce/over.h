#pragma once

#include "lowering/arguments.h"
#include "ops/reduce/reduce.h"

namespace oplane::ops {

// The dimensions that a call reduces, and the shape that it wants its results in.
class Over {
 public:
  // An empty `dim` means every dimension, except to `all` and `any`.
  Over(Builder& b, const Arguments& args, bool empty_means_all = true)
      : builder_(b), keeps_dims_(args.is_set("keepdim") || args.is_set("keepdims")) {
    const size_t rank = args.input().rank();
    if (args.has("dim")) dims = args.dims("dim", rank);
    if (rank == 0 || !args.has("dim") || (dims.empty() && empty_means_all)) {
      dims = Dims::ascending(rank);
    }
  }

  View shaped(const View& result, DType dtype) const {
    return builder_.cast(keeps_dims_ ? result : without_dims(result, dims), dtype);
  }

  Dims dims;

 private:
  Builder& builder_;
  bool keeps_dims_;
};

}  // namespace oplane::ops
