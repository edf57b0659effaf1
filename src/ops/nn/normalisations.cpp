// Each finds a small tensor of statistics, and then makes one pass over its input.
#include <cfloat>
#include <cmath>
#include <limits>

#include "kernels/primitives.h"
#include "ops/nn/lowerings.h"
#include "ops/nn/operands.h"
#include "ops/reduce/norm.h"
#include "ops/reduce/reduce.h"

namespace oplane::ops {
namespace {

using namespace kernels;

constexpr DType kWide = DType::kFloat64;
constexpr double kNan = std::numeric_limits<double>::quiet_NaN();

double epsilon(const Arguments& args) {
  const double eps = args.real("eps");
  if (eps >= 0) return eps;
  fail(Status::kInvalidArgument, "'eps' is {}; expected 0 or more", eps);
}

// A weight, a bias or a statistic, which may be float32 beside a half-precision input. It gains
// `trailing` dimensions to broadcast over.
View parameter(const Arguments& args, const char* name, const Dims& shape, size_t trailing) {
  const DType dtype = args.input().dtype;
  const View given = args.tensor(name, {dtype, compute_type_of(dtype)});
  if (given.shape != shape) refuse_shapes(args, "input", name, format("{} for the latter", shape));
  return along_channels(given, trailing);
}

View of_channels(const Arguments& args, const char* name) {
  const View input = args.input();
  return parameter(args, name, {input.shape[1]}, input.rank() - 2);
}

// 1 / sqrt(root^2 + eps), in which nothing overflows.
View inverse_spread(Builder& b, const View& root, double eps) {
  return b.map(kDiv, kWide, {1, b.map(kHypot, kWide, {root, std::sqrt(eps)})});
}

// What an input is standardised by. Each broadcasts over it.
struct Statistics {
  View centre;
  // What the mean lost when it was rounded to `centre`. It matters for data far from zero.
  std::optional<View> residue;
  View scale;
};

Statistics statistics_of(Builder& b, const View& x, const Dims& dims, double eps) {
  const Reduction deviation = {
      .kernels = kVariance, .of_nothing = kNan, .correction = 0.0, .takes_root = true};
  const View scale = inverse_spread(b, reduce(b, deviation, x, dims)[0], eps);
  const View centre = mean(b, x, dims);
  return {centre, mean(b, b.map(kSub, centre.dtype, {x, centre}), dims), scale};
}

View standardised(Builder& b, const View& x, const Statistics& by) {
  const DType dtype = compute_type_of(x.dtype);
  const View scale = b.cast(by.scale, dtype);
  View centred = b.map(kSub, dtype, {x, by.centre});
  if (by.residue) centred = b.map(kSub, {centred, *by.residue});
  return b.map(kMul, {centred, scale});
}

// The last dimensions, from `first`.
Dims dims_from(size_t first, size_t rank) {
  Dims dims = Dims::ascending(rank);
  while (first-- > 0) dims.erase(0);
  return dims;
}

// Standardises the input, and applies the weight and the bias of each channel.
Results by_channel(Builder& b, const Arguments& args, Statistics by) {
  if (args.has("weight")) by.scale = b.map(kMul, kWide, {by.scale, of_channels(args, "weight")});
  View result = standardised(b, args.input(), by);
  if (args.has("bias")) result = b.map(kAdd, {result, of_channels(args, "bias")});
  return {b.cast(result, args.input().dtype)};
}

// By the statistics of each of `groups` groups of channels, in each image.
Results by_group(Builder& b, const Arguments& args, int64_t groups) {
  const View input = args.input();
  const int64_t channels = input.shape[1];
  Dims shape = input.shape;
  shape[1] = groups > 0 ? channels / groups : 1;
  shape.insert(1, groups);
  const View grouped = b.reshape(input, shape);
  const Dims dims = dims_from(2, shape.size());
  const auto for_each_channel = [&](const View& statistic) {
    const View of_groups = without_dims(statistic, dims).unsqueeze(2);
    const View spread = of_groups.expand({shape[0], groups, shape[2]});
    return along_channels(b.reshape(spread, {shape[0], channels}), input.rank() - 2);
  };
  const Statistics by = statistics_of(b, grouped, dims, epsilon(args));
  return by_channel(
      b, args,
      {for_each_channel(by.centre), for_each_channel(*by.residue), for_each_channel(by.scale)});
}

// The dimensions that `normalizedShape` names.
Dims normalised_dims(const Arguments& args) {
  const View input = args.input();
  const Dims shape = args.ints("normalizedShape");
  if (shape.empty() || shape.size() > input.rank() ||
      !std::equal(shape.begin(), shape.end(), input.shape.end() - shape.size())) {
    fail(Status::kShapeMismatch,
         "'input' has shape {} and 'normalizedShape' is {}; expected the input's last sizes",
         input.shape, shape);
  }
  return dims_from(input.rank() - shape.size(), input.rank());
}

Results with_weight_and_bias(Builder& b, const Arguments& args, View result) {
  const Dims shape = args.ints("normalizedShape");
  if (args.has("weight")) result = b.map(kMul, {result, parameter(args, "weight", shape, 0)});
  if (args.has("bias")) result = b.map(kAdd, {result, parameter(args, "bias", shape, 0)});
  return {b.cast(result, args.input().dtype)};
}

// x over its p-norm, or over `eps` if that is more.
View unit_vectors(Builder& b, const View& x, double p, const Dims& dims, double eps) {
  const View norm =
      p == 0 ? sum(b, b.cast(b.cast(x, DType::kBool), x.dtype), dims) : vector_norm(b, x, p, dims);
  return b.map(kDiv, x.dtype, {x, b.map(kMaximum, x.dtype, {norm, eps})});
}

}  // namespace

Results batch_norm(Builder& b, const Arguments& args) {
  of_rank(args, 2);
  const View centre = of_channels(args, "runningMean");
  const View variance = b.map(kAdd, kWide, {of_channels(args, "runningVar"), epsilon(args)});
  return by_channel(b, args, {centre, std::nullopt, b.map(kDiv, {1, b.map(kSqrt, {variance})})});
}

Results instance_norm(Builder& b, const Arguments& args) {
  if (!args.flag("useInputStats")) return batch_norm(b, args);
  const int64_t channels = of_rank(args, 3).shape[1];
  // Unused, but checked.
  for (const char* name : {"runningMean", "runningVar"}) {
    if (args.has(name)) of_channels(args, name);
  }
  return by_group(b, args, channels);
}

Results group_norm(Builder& b, const Arguments& args) {
  const View input = of_rank(args, 2);
  const int64_t groups = args.integer("numGroups", 1);
  if (input.shape[1] % groups != 0) {
    fail(Status::kShapeMismatch,
         "'input' has shape {}; expected channels that make {} equal groups", input.shape, groups);
  }
  return by_group(b, args, groups);
}

Results layer_norm(Builder& b, const Arguments& args) {
  const View input = args.input();
  const Statistics by = statistics_of(b, input, normalised_dims(args), epsilon(args));
  return with_weight_and_bias(b, args, standardised(b, input, by));
}

Results rms_norm(Builder& b, const Arguments& args) {
  const View input = args.input();
  const Reduction root_mean_square = {
      .kernels = kSum, .of_nothing = kNan, .correction = 0.0, .squares = true, .takes_root = true};
  const View root = reduce(b, root_mean_square, input, normalised_dims(args))[0];
  const double usual = input.dtype == kWide ? DBL_EPSILON : FLT_EPSILON;
  const View scale = inverse_spread(b, root, args.has("eps") ? epsilon(args) : usual);
  const View x = b.widen(input);
  return with_weight_and_bias(b, args, b.map(kMul, {x, b.cast(scale, x.dtype)}));
}

Results normalize(Builder& b, const Arguments& args) {
  const View input = args.input();
  Dims dims = args.dims("dim", input.rank());
  if (dims.empty() || input.rank() == 0) dims = Dims::ascending(input.rank());
  return {
      b.cast(unit_vectors(b, b.widen(input), args.real("p"), dims, epsilon(args)), input.dtype)};
}

Results cosine_similarity(Builder& b, const Arguments& args) {
  const DType dtype = promote(b, args.operands());
  const DType wide = compute_type_of(dtype);
  const std::vector<View> both = b.broadcast({args.tensor("x1"), args.tensor("x2")});
  const size_t dim = args.dim("dim", both[0].rank());
  const Dims dims = both[0].rank() == 0 ? Dims{} : Dims{static_cast<int64_t>(dim)};
  // What is repeated along other dimensions is normalised once.
  const auto unit = [&](const View& x) {
    Dims shape = x.unexpanded().shape;
    if (!dims.empty()) shape[dim] = x.shape[dim];
    return unit_vectors(b, b.cast(x.unexpanded().expand(shape), wide), 2, dims, epsilon(args));
  };
  const View products = b.map(kMul, {unit(both[0]), unit(both[1])}).expand(both[0].shape);
  return {b.cast(without_dims(sum(b, products, dims), dims), dtype)};
}

}  // namespace oplane::ops
