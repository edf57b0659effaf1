#include "lowering/delivery.h"
#include "kernels/primitives.h"
#include "ops/layout/concatenation.h"
#include "ops/linalg/dense.h"
#include "ops/reduce/norm.h"
#include "ops/reduce/reduce.h"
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

// Of two arguments of given ranks, without broadcasting. A vector counts as a column.
View product_of(Builder& b, const Arguments& args, const char* first, size_t first_rank,
                const char* second, size_t second_rank) {
  const DType dtype = args.input().dtype;
  for (const char* name : {first, second}) require_dtype(args.operand(name), {dtype});
  const View left = of_rank(args, first_rank, first, first_rank);
  const View right = Value(b, of_rank(args, second_rank, second, second_rank)).trailed(first_rank - second_rank);
  if (columns_of(left) != rows_of(right) || batch_of(left) != batch_of(right)) {
    refuse_shapes(args, first, second, "equal inner sizes, and any batches to be equal");
  }
  return multiply_matrices(b, left, right, accumulator_of(dtype));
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

Results bmm(Builder& b, const Arguments& args) {
  return {b.cast(product_of(b, args, "input", 3, "mat2", 3), args.input().dtype)};
}

Results mv(Builder& b, const Arguments& args) {
  return {b.cast(product_of(b, args, "input", 2, "vec", 1).select(1, 0), args.input().dtype)};
}

Results addmm(Builder& b, const Arguments& args) {
  const View input = args.input();
  const auto scaled = [&](const View& x, const char* name) {
    const Term factor = args.operand(name);
    const DType wide = accumulator_of(input.dtype);
    return factor.scalar().equals(1) ? b.cast(x, wide) : b.map(kernels::kMul, wide, {x, factor});
  };
  Value result(b, scaled(product_of(b, args, "mat1", 2, "mat2", 2), "alpha"));
  if (!fits_within(input.shape, result.shape)) {
    refuse_shapes(args, "input", "mat1", format("an input that broadcasts to {}", result.shape));
  }
  // With a factor of 0, not even a NaN in the input counts.
  if (!args.scalar("beta").equals(0)) result = result + scaled(input, "beta");
  return result_in(input.dtype, result);
}

Results outer(Builder& b, const Arguments& args) {
  const DType dtype = promote(b, args.operands());
  return {b.map(kernels::kMul, dtype, {of_rank(args, 1, "input", 1).unsqueeze(1), of_rank(args, 1, "vec2", 1)})};
}

Results kron(Builder& b, const Arguments& args) {
  const DType dtype = promote(b, args.operands());
  const size_t rank = std::max(args.input().rank(), args.tensor("other").rank());
  const std::array factors = {raised_to(args.input(), rank), raised_to(args.tensor("other"), rank)};
  // The dimensions of the two alternate, but for those of size 1.
  std::array<Dims, 2> spread;
  Dims shape = Dims::filled(rank, 1);
  for (size_t i = 0; i < 2 * rank; ++i) {
    const int64_t size = factors[i % 2].shape[i / 2];
    if (size == 1) continue;
    spread[i % 2].push_back(size);
    spread[1 - i % 2].push_back(1);
    shape[i / 2] *= size;
    check_shape(shape);
  }
  return {b.reshape(b.map(kernels::kMul, dtype, {b.reshape(factors[0], spread[0]), b.reshape(factors[1], spread[1])}), shape)};
}

Results cross(Builder& b, const Arguments& args) {
  const DType dtype = promote(b, args.operands());
  const Value x = operand(b, args, "input", dtype);
  const Value y = operand(b, args, "other", dtype);
  const size_t dim = args.dim("dim", of_rank(args, 1).rank());
  if (x.rank() != y.rank() || x.shape[dim] != 3 || y.shape[dim] != 3) {
    refuse_shapes(args, "input", "other", "one rank, and a size of 3 along 'dim'");
  }
  const auto term = [&](int64_t i, int64_t j) {
    return x.with(x.narrow(dim, i % 3, 1)) * y.narrow(dim, j % 3, 1);
  };
  std::vector<View> parts;
  for (int64_t i = 1; i <= 3; ++i) parts.push_back((term(i, i + 1) - term(i + 1, i)).to(dtype));
  return {concatenated(b, parts, dim)};
}

Results vecdot(Builder& b, const Arguments& args) {
  const DType dtype = promote(b, args.operands());
  const Value products = operand(b, args, "x", dtype).conj() * operand(b, args, "y", dtype);
  const size_t dim = args.dim("dim", products.rank());
  const Dims dims = products.rank() == 0 ? Dims{} : Dims{static_cast<int64_t>(dim)};
  return {b.cast(without_dims(sum(b, products, dims), dims), dtype)};
}

// The differences are computed as the norm reads them, and are never written out.
Results cdist(Builder& b, const Arguments& args) {
  const DType dtype = promote(b, args.operands());
  const double p = args.real("p");
  if (!(p >= 0)) fail(Status::kInvalidArgument, "'p' is {}; expected 0 or more", p);
  const View left = b.widen(b.cast(of_rank(args, 2, "x1"), dtype));
  const View right = b.widen(b.cast(of_rank(args, 2, "x2"), dtype));
  if (columns_of(left) != columns_of(right) || !can_broadcast(batch_of(left), batch_of(right))) {
    refuse_shapes(args, "x1", "x2", "equal last sizes, and batch dimensions that broadcast");
  }
  const Value gaps = Value(b, left.unsqueeze(left.rank() - 1)) - right.unsqueeze(right.rank() - 2);
  const Dims dims = {static_cast<int64_t>(gaps.rank()) - 1};
  const bool counts = p == 0 || columns_of(left) == 0;
  const View distances = counts ? sum(b, gaps.to(DType::kBool), dims) : vector_norm(b, gaps, p, dims);
  return {b.cast(without_dims(distances, dims), dtype)};
}

}  // namespace oplane::ops
