// Reductions for lowerings. `dims` are distinct and already wrapped, and stay in the result with
// size 1. Inputs may be late, and what computes them is fused in.
#pragma once

#include <optional>

#include "kernels/reduce/reduce.h"
#include "lowering/builder.h"

namespace oplane {

struct Reduction {
  const kernels::ReduceKernels& kernels;
  // The result for no elements, which are refused without one.
  std::optional<double> of_nothing = {};
  // For the indexed kernels. An index counts the elements of `dims` in row-major order.
  bool gives_values = true;
  bool gives_indices = false;
  // For means and variances, which divide by the number of elements less this.
  std::optional<double> correction = {};
  // For sums and variances of floats: whether to square the elements, and to give the results'
  // square roots. Complex numbers go part by part.
  bool squares = false;
  bool takes_root = false;
};

// The values and then the indices, as asked. The input is cast to the narrowest kernel that holds
// it, and the values have that kernel's dtype: a wider one for halves, for products and variances
// of floats, and for sums of integers.
Results reduce(Builder& builder, const Reduction& reduction, const View& input, const Dims& dims);

View sum(Builder& builder, const View& input, const Dims& dims);
// Of floats and complex numbers.
View mean(Builder& builder, const View& input, const Dims& dims);
View amax(Builder& builder, const View& input, const Dims& dims);
View amin(Builder& builder, const View& input, const Dims& dims);
// A bool.
View all(Builder& builder, const View& input, const Dims& dims);
View any(Builder& builder, const View& input, const Dims& dims);

// Takes the reduced dimensions out of a result.
View without_dims(const View& result, const Dims& dims);

// `dtype`, or that of `out` if it is wider, so that a result is not rounded on its way there.
DType widened_for_out(const Arguments& arguments, DType dtype);

// For sums and products: the result's dtype, and the input cast as a `dtype` option says. Without
// that option they follow a wider `out`.
DType accumulated_dtype(const Arguments& arguments);
View accumulated_input(Builder& builder, const Arguments& arguments);

// The first kernel that holds every value, or else the 64-bit integer one, in which uint64 wraps.
template <class Kernel>
const Kernel& kernel_for(std::span<const Kernel> table, DType dtype) {
  for (const Kernel& kernel : table) {
    if (kernel.input == dtype) return kernel;
  }
  if (dtype == DType::kUInt64) dtype = DType::kInt64;
  for (const Kernel& kernel : table) {
    if (promote_types(kernel.input, dtype) == kernel.input) return kernel;
  }
  return table.back();
}

}  // namespace oplane
