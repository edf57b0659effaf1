// Layers that are a product, a look-up or a change of layout.
#include "kernels/primitives.h"
#include "ops/index/indexing.h"
#include "ops/linalg/matmul.h"
#include "ops/nn/lowerings.h"
#include "ops/nn/operands.h"
#include "ops/reduce/norm.h"

namespace oplane::ops {
namespace {

using namespace kernels;

// The rows of `table` that `indices` name, along a new last dimension.
View looked_up(Builder& b, const View& table, const View& indices) {
  Dims shape = indices.shape;
  shape.push_back(table.shape[1]);
  return b.reshape(selected(b, table, 0, b.reshape(indices, {indices.size()})), shape);
}

// Splits the last three dimensions into `parts`, reorders those, and joins them as `joined`.
Results rearranged(Builder& b, const View& input, Dims parts, const Dims& order,
                   const Dims& joined) {
  const size_t channels = input.rank() - 3;
  Dims shape = input.shape;
  std::ranges::copy(joined, shape.begin() + channels);
  parts.insert(0, input.shape.product(0, channels));
  check_shape(parts);
  return {b.reshape(b.reshape(input, parts).permute(order), shape)};
}

constexpr int64_t kLargestFactor = 1 << 16;

}  // namespace

Results linear(Builder& b, const Arguments& args) {
  const View input = args.input();
  const View weight = args.tensor("weight", {input.dtype});
  if (input.rank() == 0 || weight.rank() == 0 || weight.rank() > 2 ||
      weight.shape.back() != input.shape.back()) {
    refuse_shapes(args, "input", "weight", "a weight of [outputs, inputs], with equal last sizes");
  }
  const size_t last = input.rank() - 1;
  const View matrix = weight.rank() == 1 ? weight.unsqueeze(0) : weight;
  Dims shape = input.shape;
  shape.back() = matrix.shape[0];
  if (weight.rank() == 1) shape.erase(last);
  check_shape(shape);

  const View rows = b.reshape(input, {input.shape.product(0, last), input.shape.back()});
  View result = b.reshape(
      multiply_and_hand_on(b, rows, matrix.transpose(0, 1), accumulator_of(input.dtype)), shape);
  if (args.has("bias")) {
    const View bias = args.tensor("bias", {input.dtype});
    if (!can_broadcast(bias.shape, shape) || broadcast_shapes(bias.shape, shape) != shape) {
      refuse_shapes(args, "weight", "bias", format("a bias that broadcasts to {}", shape));
    }
    result = b.map(kAdd, result.dtype, {result, bias});
  }
  return {b.cast(result, input.dtype)};
}

Results embedding(Builder& b, const Arguments& args) {
  const View indices = args.tensor("input", {DType::kInt32, DType::kInt64});
  const View weight = args.tensor("weight");
  b.accept("weight", weight.dtype);
  if (weight.rank() != 2 || (weight.shape[0] == 0 && !indices.empty())) {
    refuse_shapes(args, "input", "weight", "a weight with a row for each index");
  }
  if (args.has("paddingIdx")) args.position("paddingIdx", weight.shape[0]);
  const View rows = looked_up(b, weight, indices);
  if (!args.has("maxNorm")) return {rows};

  require_dtype(args.operand("weight"), kFloats);
  const double p = args.real("normType");
  if (!(p > 0)) fail(Status::kInvalidArgument, "'normType' is {}; expected more than 0", p);
  const double most = args.real("maxNorm");
  const View x = b.widen(rows);
  const View norm = vector_norm(b, x, p, {static_cast<int64_t>(indices.rank())});
  const View shrink = b.map(kDiv, {most, b.map(kAdd, {norm, 1e-7})});
  const View factor = b.map(kWhere, x.dtype, {b.map(kLt, {most, norm}), shrink, 1});
  return {b.cast(b.map(kMul, {x, factor}), weight.dtype)};
}

Results one_hot(Builder& b, const Arguments& args) {
  const View indices = args.tensor("input", {DType::kInt32, DType::kInt64});
  const int64_t classes = args.integer("numClasses");
  if (classes < 1 || classes > INT32_MAX) {
    fail(Status::kInvalidArgument,
         "'numClasses' is {}; expected 1 to {}. Only a direct call from JavaScript on some indices "
         "can find it",
         classes, INT32_MAX);
  }
  View all = b.iota({classes});
  all.dtype = DType::kInt32;
  // Looking the indices up refuses those that are out of range.
  const View checked = looked_up(b, all.unsqueeze(1), indices);
  return {b.cast(b.map(kEq, {checked, all}), DType::kInt64)};
}

Results pixel_shuffle(Builder& b, const Arguments& args) {
  const View input = of_rank(args, 3);
  const int64_t factor = args.integer("upscaleFactor", 1, kLargestFactor);
  const int64_t* const sizes = input.shape.end() - 3;
  const int64_t channels = sizes[0] / (factor * factor);
  if (channels * factor * factor != sizes[0]) {
    fail(Status::kShapeMismatch, "'input' has shape {}; expected channels that {} divides",
         input.shape, factor * factor);
  }
  return rearranged(b, input, {channels, factor, factor, sizes[1], sizes[2]}, {0, 1, 4, 2, 5, 3},
                    {channels, sizes[1] * factor, sizes[2] * factor});
}

Results pixel_unshuffle(Builder& b, const Arguments& args) {
  const View input = of_rank(args, 3);
  const int64_t factor = args.integer("downscaleFactor", 1, kLargestFactor / 2);
  const int64_t* const sizes = input.shape.end() - 3;
  if (sizes[1] % factor != 0 || sizes[2] % factor != 0) {
    fail(Status::kShapeMismatch,
         "'input' has shape {}; expected a height and a width that {} divides", input.shape,
         factor);
  }
  const int64_t height = sizes[1] / factor;
  const int64_t width = sizes[2] / factor;
  return rearranged(b, input, {sizes[0], height, factor, width, factor}, {0, 1, 3, 5, 2, 4},
                    {sizes[0] * factor * factor, height, width});
}

}  // namespace oplane::ops
