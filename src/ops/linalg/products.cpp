#include <cmath>

#include "kernels/linalg/cross.h"
#include "kernels/primitives.h"
#include "lowering/delivery.h"
#include "ops/elementwise/arithmetic.h"
#include "ops/layout/concatenation.h"
#include "ops/linalg/dense.h"
#include "ops/linalg/lowerings.h"
#include "ops/linalg/matmul.h"
#include "ops/reduce/norm.h"
#include "ops/reduce/reduce.h"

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

// Of two arguments of given ranks, without broadcasting. A vector counts as a column.
Value product_of(Builder& b, const Arguments& args, const char* first, size_t first_rank,
                 const char* second, size_t second_rank) {
  const DType dtype = args.input().dtype;
  for (const char* name : {first, second}) require_dtype(args.operand(name), {dtype});
  const View left = of_rank(args, first_rank, first, first_rank);
  const View right =
      Value(b, of_rank(args, second_rank, second, second_rank)).trailed(first_rank - second_rank);
  if (columns_of(left) != rows_of(right) || batch_of(left) != batch_of(right)) {
    refuse_shapes(args, first, second, "equal inner sizes, and any batches to be equal");
  }
  return {b,
          multiply_matrices(b, left, right, accumulator_for(dtype, delivered_dtype(args, dtype)))};
}

Results delivered(const Arguments& args, const Value& product) {
  return result_in(delivered_dtype(args, args.input().dtype), product);
}

// Inputs and output: row-major triples.
class Cross final : public Routine {
 public:
  const char* name() const override { return "cross"; }

  size_t start(Frame& frame) const override { return divide_up(triples(frame), kTriplesPerTask); }

  void run(Frame& frame, size_t first, size_t last) const noexcept override {
    const size_t start = first * kTriplesPerTask;
    kernels::cross_triples(
        frame.outputs[0].view->dtype, std::min(last * kTriplesPerTask, triples(frame)) - start,
        frame.inputs[0].as<uint32_t>() + 3 * start, frame.inputs[1].as<uint32_t>() + 3 * start,
        frame.outputs[0].as<uint32_t>() + 3 * start);
  }

 private:
  static constexpr size_t kTriplesPerTask = 4096;

  static size_t triples(const Frame& frame) {
    return static_cast<size_t>(frame.outputs[0].view->size() / 3);
  }
};

// Writes the p-norms of `points - others`, which broadcast to the shape of `distances` and one more
// dimension. The differences are computed as the norm reads them, but a view must still be able to
// span them, so too many are cut in two.
void measure(const Value& points, const View& others, double p, const View& distances) {
  Builder& b = points.builder();
  if (distances.size() <= kMaxElements / points.shape.back()) {
    const Dims dims = {static_cast<int64_t>(distances.rank())};
    const Value gaps = points - others;
    const View norms = p == 0 ? sum(b, gaps.to(DType::kBool), dims) : vector_norm(b, gaps, p, dims);
    return b.copy_into(distances, without_dims(norms, dims));
  }
  size_t dim = 0;
  while (distances.shape[dim] == 1) ++dim;
  const int64_t size = distances.shape[dim];
  for (const int64_t half : {0, 1}) {
    const auto part = [&](const View& x) {
      return x.shape[dim] == 1 ? x : x.narrow(dim, half * (size / 2), (size + half) / 2);
    };
    measure(points.with(part(points)), part(others), p, part(distances));
  }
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
  return delivered(args, product_of(b, args, "input", 3, "mat2", 3));
}

Results mv(Builder& b, const Arguments& args) {
  const Value column = product_of(b, args, "input", 2, "vec", 1);
  return delivered(args, column.with(column.select(1, 0)));
}

Results addmm(Builder& b, const Arguments& args) {
  const View input = args.input();
  Value result = product_of(b, args, "mat1", 2, "mat2", 2);
  if (!fits_within(input.shape, result.shape)) {
    fail(Status::kShapeMismatch, "'input' has shape {}; expected one that broadcasts to {}",
         input.shape, result.shape);
  }
  const auto scaled = [&](const View& x, const Term& factor) {
    return result.with(factor.scalar().equals(1) ? b.cast(x, result.dtype)
                                                 : b.map(kernels::kMul, result.dtype, {x, factor}));
  };
  result = scaled(result, coefficient(args, "alpha", input.dtype));
  // With a factor of 0, not even a NaN in the input counts.
  if (!args.scalar("beta").equals(0))
    result = result + scaled(input, coefficient(args, "beta", input.dtype));
  return delivered(args, result);
}

Results outer(Builder& b, const Arguments& args) {
  const DType dtype = promote(b, args.operands());
  return {b.map(kernels::kMul, dtype,
                {of_rank(args, 1, "input", 1).unsqueeze(1), of_rank(args, 1, "vec2", 1)})};
}

Results kron(Builder& b, const Arguments& args) {
  const DType dtype = promote(b, args.operands());
  const size_t rank = std::max(args.input().rank(), args.tensor("other").rank());
  View x = raised_to(args.input(), rank);
  View y = raised_to(args.tensor("other"), rank);
  Dims shape;
  for (size_t dim = 0; dim < rank; ++dim) {
    check_shape({x.shape[dim], y.shape[dim]});
    shape.push_back(x.shape[dim] * y.shape[dim]);
  }
  check_shape(shape);
  if (shape.product() == 0) return {b.full(shape, 0, dtype)};
  // The dimensions of the two alternate. Those that the rank has no room for are written out.
  const size_t written = std::max(2 * rank, kMaxRank) - kMaxRank;
  const auto write_out = [&](size_t dim) {
    const int64_t size = x.shape[dim];
    x = repeated_along(b, x, dim, 1, y.shape[dim]);
    y = repeated_along(b, y, dim, size, 1);
  };
  for (size_t dim = 0; dim < written; ++dim) write_out(dim);
  // So is a short last one, which makes long rows to multiply, if each is then used several times.
  const bool joins_rows = rank > written && y.shape.back() < 128 &&
                          std::min(x.size() / x.shape.back(), y.size() / y.shape.back()) >= 4;
  if (joins_rows) write_out(rank - 1);
  for (size_t dim = rank - (joins_rows ? 1 : 0); dim-- > written;) {
    x = x.unsqueeze(dim + 1);
    y = y.unsqueeze(dim);
  }
  return {b.reshape(b.map(kernels::kMul, dtype, {x, y}), shape)};
}

Results cross(Builder& b, const Arguments& args) {
  const DType dtype = promote(b, args.operands());
  const Value x = operand(b, args, "input", dtype);
  const Value y = operand(b, args, "other", dtype);
  const size_t dim = args.dim("dim", of_rank(args, 1).rank());
  if (x.rank() != y.rank() || x.shape[dim] != 3 || y.shape[dim] != 3 ||
      !can_broadcast(x.shape, y.shape)) {
    refuse_shapes(args, "input", "other", "shapes of one rank that broadcast, with 3 along 'dim'");
  }
  if (b.engine() == Engine::kAiCore && (x.dtype == DType::kFloat32 || x.dtype == DType::kInt32) &&
      dim == x.rank() - 1 && x.shape == y.shape && x.is_contiguous() && y.is_contiguous()) {
    return {b.cast(b.routine(std::make_unique<Cross>(),
                             {.inputs = {x, y}, .outputs = {b.temporary(x.dtype, x.shape)}}),
                   dtype)};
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
  const DType result = delivered_dtype(args, dtype);
  const DType wide = accumulator_for(dtype, result);
  const std::vector<View> both = b.broadcast(
      {operand(b, args, "x", dtype).to(wide).conj(), operand(b, args, "y", dtype).to(wide)});
  const size_t dim = args.dim("dim", both[0].rank());
  const auto rows_of = [&](const View& x) {
    return x.rank() == 0 ? x.unsqueeze(0) : x.move_dim(dim, x.rank() - 1);
  };
  return {b.cast(dot_rows(b, rows_of(both[0]), rows_of(both[1])), result)};
}

Results cdist(Builder& b, const Arguments& args) {
  const DType dtype = promote(b, args.operands());
  const double p = args.real("p");
  if (!(p >= 0)) fail(Status::kInvalidArgument, "'p' is {}; expected 0 or more", p);
  const View left = b.widen(b.cast(of_rank(args, 2, "x1", kMaxRank - 1), dtype));
  const View right = b.widen(b.cast(of_rank(args, 2, "x2", kMaxRank - 1), dtype));
  if (columns_of(left) != columns_of(right) || !can_broadcast(batch_of(left), batch_of(right))) {
    refuse_shapes(args, "x1", "x2", "equal last sizes, and batch dimensions that broadcast");
  }
  Dims shape = broadcast_shapes(batch_of(left), batch_of(right));
  shape.push_back(rows_of(left));
  shape.push_back(rows_of(right));
  const View distances = b.temporary(dtype, shape);
  if (distances.empty() || left.empty()) return {b.full(shape, 0, dtype)};
  measure({b, raised_to(left.unsqueeze(left.rank() - 1), shape.size() + 1)},
          raised_to(right.unsqueeze(right.rank() - 2), shape.size() + 1), p, distances);
  return {distances};
}

}  // namespace oplane::ops
