#include "lowering/delivery.h"
#include "ops/linalg/lowerings.h"
#include "ops/linalg/matmul.h"

namespace oplane::ops {
namespace {

bool has_late_batch(const View& matrices) {
  return matrices.late && matrices.late.dim < matrices.rank() - 2;
}

// With size 1 in place of a late one.
Dims batch_shape_of(const View& matrices) {
  Dims shape = matrices.shape;
  if (matrices.late) shape[matrices.late.dim] = 1;
  shape.erase(shape.size() - 1);
  shape.erase(shape.size() - 1);
  return shape;
}

// Gives both stacks of matrices the batch shape that theirs broadcast to.
void broadcast_batches(Builder& b, std::vector<View>& stacks) {
  Dims batch = broadcast_shapes(batch_shape_of(stacks[0]), batch_shape_of(stacks[1]));
  if (std::ranges::all_of(stacks, has_late_batch)) b.unify_lengths(stacks);
  Late late;
  if (const auto found = std::ranges::find_if(stacks, has_late_batch); found != stacks.end()) {
    late = {found->late.dim + batch.size() + 2 - found->rank(), found->late.length};
    if (batch[late.dim] != 1) found->require_known_size(found->late.dim);
    batch[late.dim] = found->shape[found->late.dim];
  }
  for (View& stack : stacks) {
    if (late && stack.late && !has_late_batch(stack)) stack.require_known_size(stack.late.dim);
    Dims shape = batch;
    shape.push_back(stack.shape[stack.rank() - 2]);
    shape.push_back(stack.shape.back());
    stack = stack.expand(shape);
    if (late) stack.late = late;
  }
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
  const bool is_inner_late = left.late.dim == left.rank() - 1 || right.late.dim == right.rank() - 2;
  if (!is_inner_late && left.shape.back() != right.shape[right.rank() - 2]) {
    fail(Status::kShapeMismatch,
         "'input' has shape {} and 'other' {}; expected equal inner sizes, not {} and {}",
         input.shape, other.shape, left.shape.back(), right.shape[right.rank() - 2]);
  }
  if (!can_broadcast(batch_shape_of(left), batch_shape_of(right))) {
    fail(Status::kShapeMismatch,
         "'input' has shape {} and 'other' {}; expected batch dimensions that broadcast",
         input.shape, other.shape);
  }
  std::vector<View> stacks = {left, right};
  broadcast_batches(b, stacks);
  const size_t row_dim = stacks[0].rank() - 2;
  const DType dtype = delivered_dtype(args, input.dtype);
  View product = multiply_matrices(b, stacks[0], stacks[1], accumulator_for(input.dtype, dtype));
  if (other.rank() == 1) product = product.select(row_dim + 1, 0);
  if (input.rank() == 1) product = product.select(row_dim, 0);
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
