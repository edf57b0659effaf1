#include "lowering/delivery.h"
#include "ops/linalg/lowerings.h"
#include "ops/linalg/matmul.h"

namespace oplane::ops {
namespace {

Dims batch_shape_of(const View& matrices) {
  Dims shape = matrices.shape;
  shape.erase(shape.size() - 1);
  shape.erase(shape.size() - 1);
  return shape;
}

View with_batch_shape(const View& matrices, Dims shape) {
  shape.push_back(matrices.shape[matrices.rank() - 2]);
  shape.push_back(matrices.shape.back());
  return matrices.expand(shape);
}

// The dtype to multiply in, so that nothing wraps or overflows that a `result` could hold.
DType accumulator_for(DType input, DType result) {
  if (kIntegers.contains(result)) return accumulator_of(result);
  if (kIntegers.contains(input)) return DType::kFloat64;
  return promote_types(accumulator_of(input), real_of(result));
}

}  // namespace

Results matmul(Builder& b, const Arguments& args) {
  const View input = args.input();
  const View other = args.tensor("other", {input.dtype});
  if (input.rank() == 0 || other.rank() == 0) {
    fail(Status::kShapeMismatch,
         "'input' has shape {} and 'other' {}; expected at least one dimension in each",
         input.shape, other.shape);
  }
  const View left = input.rank() == 1 ? input.unsqueeze(0) : input;
  const View right = other.rank() == 1 ? other.unsqueeze(1) : other;
  if (left.shape.back() != right.shape[right.rank() - 2]) {
    fail(Status::kShapeMismatch,
         "'input' has shape {} and 'other' {}; expected equal inner sizes, not {} and {}",
         input.shape, other.shape, left.shape.back(), right.shape[right.rank() - 2]);
  }
  if (!can_broadcast(batch_shape_of(left), batch_shape_of(right))) {
    fail(Status::kShapeMismatch,
         "'input' has shape {} and 'other' {}; expected batch dimensions that broadcast",
         input.shape, other.shape);
  }
  const Dims batch = broadcast_shapes(batch_shape_of(left), batch_shape_of(right));
  const DType dtype = delivered_dtype(args, input.dtype);
  View product = multiply_matrices(b, with_batch_shape(left, batch), with_batch_shape(right, batch),
                                   accumulator_for(input.dtype, dtype));
  if (other.rank() == 1) product = product.select(batch.size() + 1, 0);
  if (input.rank() == 1) product = product.select(batch.size(), 0);
  return {b.cast(product, dtype)};
}

Results dot(Builder& b, const Arguments& args) {
  const View input = args.input();
  const View other = args.tensor("other", {input.dtype});
  if (input.rank() != 1 || other.rank() != 1) {
    fail(Status::kShapeMismatch, "'input' has shape {} and 'other' {}; expected two vectors",
         input.shape, other.shape);
  }
  return matmul(b, args);
}

}  // namespace oplane::ops
