// Runs a method of kernels/dense on each matrix of a batch.
#pragma once

#include "core/error.h"
#include "kernels/dense/methods.h"
#include "lowering/builder.h"

namespace oplane {

// The size and dtype of one matrix of results.
struct DenseResult {
  DType dtype;
  int64_t rows;
  int64_t columns;
};

struct DenseCall {
  const kernels::dense::Method& method;
  // Matrices whose batch dimensions broadcast. The first decides between real and complex.
  List<View> inputs;
  List<DenseResult> outputs;
  unsigned flags = 0;
  // What a pivot that fails is refused as. With kOk it is only reported.
  Status failure = Status::kOk;
};

// The outputs, and then the int32 `info` of each matrix.
Results run_dense(Builder& b, const DenseCall& call);

// Refuses a tensor with fewer than two dimensions, or one that is not square.
View matrices(const Arguments& args, const char* name = "input");
View squares(const Arguments& args, const char* name = "input");

// The shape without its last two dimensions.
Dims batch_of(const View& a);
inline int64_t rows_of(const View& a) { return a.shape[a.rank() - 2]; }
inline int64_t columns_of(const View& a) { return a.shape.back(); }
inline int64_t shorter_side_of(const View& a) { return std::min(rows_of(a), columns_of(a)); }
inline View transposed(const View& a) { return a.transpose(a.rank() - 2, a.rank() - 1); }
// Matrices of one row as vectors.
inline View only_row(const View& a) { return a.select(a.rank() - 2, 0); }
View adjoint(Builder& b, const View& a);
// In `dtype`. Batch dimensions broadcast.
View product(Builder& b, const View& left, const View& right, DType dtype);
// What single precision is computed in.
inline DType wide_of(DType dtype) { return promote_types(dtype, DType::kFloat64); }

}  // namespace oplane
