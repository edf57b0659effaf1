// Moves elements between a table and the selection that integer tensors pick from it.
#pragma once

#include <vector>

#include "kernels/index/indexed.h"
#include "lowering/builder.h"

namespace oplane::ops {

struct Picking {
  // A size that must turn out equal to that of a dimension of the table.
  struct MaskLength {
    size_t dim;
    size_t input_dim;
    // A vector of that length. Its elements are not read.
    View model;
  };

  // Of 4 or 8 bytes each, and all of one shape.
  std::vector<View> indices;
  // For each of them, the dimension of the table that it indexes.
  Dims dims;
  // What messages call those dimensions.
  Dims input_dims;
  // Where their shape stands among the table's other dimensions, in the selection.
  size_t place = 0;
  std::vector<MaskLength> mask_lengths;
};

// The selection. A negative index counts from the end, and one out of range is refused.
View picked(Builder& b, const View& table, const Picking& picking);

// A copy of `table` with `values`, which broadcast to the selection, put or added there in order.
View updated(Builder& b, kernels::Transfer transfer, const View& table, const Picking& picking,
             const View& values);

// Refuses a mask that has `length` where dimension `dim` of the input has `size`.
void require_mask_length(int64_t length, size_t dim, int64_t size);

// `values` in the rank of `selection`, to which it must broadcast once any leading dimensions of
// size 1 are dropped. Late sizes are not compared.
View fitted(const View& values, const View& selection);

}  // namespace oplane::ops
