#include <algorithm>
#include <cmath>

#include "core/storage.h"
#include "lowering/delivery.h"
#include "ops/image/lowerings.h"
#include "ops/image/resize.h"
#include "ops/index/indexing.h"

namespace oplane::ops {
namespace {

using Kind = Sampling::Kind;

constexpr DTypeSet kBlendable = kFloats | DTypeSet{DType::kUInt8};

struct Mode {
  Kind kind;
  uint8_t rank;  // Of the input; 0 for any.
};

// In the signature's order.
constexpr Mode kModes[] = {{Kind::kNearest, 0}, {Kind::kNearestExact, 0}, {Kind::kArea, 0},
                           {Kind::kLinear, 3},  {Kind::kLinear, 4},       {Kind::kCubic, 4},
                           {Kind::kLinear, 5}};

Sampling sampling_of(const Arguments& args, const View& input) {
  const Mode mode = kModes[args.choice("mode")];
  const Sampling sampling{mode.kind, args.flag("alignCorners"), args.flag("antialias")};
  if (!sampling.only_copies() && !kBlendable.contains(input.dtype)) {
    fail(Status::kUnsupportedDType, "'input' is {}; expected {} for mode '{}'", input.dtype,
         kBlendable, args.text("mode"));
  }
  if (input.rank() < 3 || input.rank() > 5 || input.shape.product(2) == 0) {
    fail(Status::kShapeMismatch,
         "'input' has shape {}; expected a batch, channels and 1 to 3 positive sizes", input.shape);
  }
  if (mode.rank != 0 && input.rank() != mode.rank) {
    fail(Status::kShapeMismatch, "'input' has shape {}; expected {} dimensions for mode '{}'",
         input.shape, int64_t{mode.rank}, args.text("mode"));
  }
  if (sampling.aligns_corners && mode.rank == 0) {
    fail(Status::kInvalidArgument,
         "'mode' is '{}'; expected a linear or cubic one for alignCorners", args.text("mode"));
  }
  if (sampling.antialiases && mode.rank != 4) {
    fail(Status::kInvalidArgument, "'mode' is '{}'; expected 'bilinear' or 'bicubic' for antialias",
         args.text("mode"));
  }
  return sampling;
}

Stretch stretch_of(const Arguments& args, const View& input, size_t dim, const Sampling& sampling) {
  const bool has_size = args.has("size");
  const char* const name = has_size ? "size" : "scaleFactor";
  const std::vector<Scalar>& values = args.scalars(name);
  if (values.size() != 1 && values.size() != input.rank() - 2) {
    fail(Status::kInvalidArgument, "'{}' has {} values; expected 1 or {} for shape {}", name,
         values.size(), input.rank() - 2, input.shape);
  }
  const Scalar& value = values[values.size() == 1 ? 0 : dim - 2];
  const auto from = static_cast<double>(input.shape[dim]);
  const double to = has_size ? value.real() : std::floor(from * value.real());
  if (std::isnan(to) || to < 1 || to > kMaxElements) {
    fail(Status::kInvalidArgument, "'{}' is {} for a size of {}; expected a result from 1 to {}",
         name, value.to_string(), input.shape[dim], kMaxElements);
  }
  // PyTorch copies a dimension that keeps its size, except in these two cases.
  const bool is_plain_cubic =
      sampling.kind == Kind::kCubic && !sampling.antialiases && input.dtype != DType::kUInt8;
  const bool resamples = to != from || is_plain_cubic || sampling.kind == Kind::kNearestExact;
  const bool keeps_factor =
      !has_size && !args.flag("recomputeScaleFactor") && resamples && sampling.kind != Kind::kArea;
  const auto size = static_cast<int64_t>(to);
  if (sampling.aligns_corners) {
    return {input.shape[dim], size, to > 1 ? from - 1 : 0, std::max(to - 1, 1.0)};
  }
  return {input.shape[dim], size, keeps_factor ? 1 : from, keeps_factor ? value.real() : to};
}

// The nearest modes for a dtype that has no arithmetic to resize with.
View picked(Builder& b, const View& input, size_t dim, const Stretch& stretch,
            const Sampling& sampling) {
  if (stretch.is_unchanged()) return input;
  const Storage sources(stretch.to * int64_t{sizeof(int64_t)});
  for (int64_t position = 0; position < stretch.to; ++position) {
    reinterpret_cast<int64_t*>(sources.data())[position] =
        nearest_source(stretch, sampling, position);
  }
  return selected(b, input, dim, b.constant(DType::kInt64, {stretch.to}, sources.data()));
}

}  // namespace

Results interpolate(Builder& b, const Arguments& args) {
  const View input = args.input();
  const Sampling sampling = sampling_of(args, input);
  if (args.has("size") == args.has("scaleFactor")) {
    fail(Status::kInvalidArgument, "got {} of 'size' and 'scaleFactor'; expected one",
         args.has("size") ? "both" : "neither");
  }
  // Depth, height and width.
  Stretch stretches[] = {{1, 1}, {1, 1}, {1, 1}};
  Dims shape = input.shape;
  for (size_t dim = 2; dim < input.rank(); ++dim) {
    Stretch& stretch = stretches[dim + 3 - input.rank()];
    stretch = stretch_of(args, input, dim, sampling);
    shape[dim] = stretch.to;
  }
  check_shape(shape);
  if (input.empty()) return {b.temporary(input.dtype, shape)};
  if (!kBlendable.contains(input.dtype)) {
    // What shrinks goes first, so that no step is larger than both the input and the result.
    View result = input;
    for (const bool shrinks : {true, false}) {
      for (size_t dim = input.rank(); dim-- > 2;) {
        const Stretch& stretch = stretches[dim + 3 - input.rank()];
        if (shrinks == (stretch.to < stretch.from))
          result = picked(b, result, dim, stretch, sampling);
      }
    }
    return {result};
  }
  const auto& [depth, height, width] = stretches;

  const View slices = b.reshape(input, {shape[0], shape[1] * depth.from, height.from, width.from});
  View result = resize_planes(b, slices, height, width, sampling);
  if (input.rank() == 5) {
    const View columns = b.reshape(result, {shape[0], shape[1], depth.from, height.to * width.to});
    result = resize_planes(b, columns, depth, {columns.shape[3], columns.shape[3]}, sampling);
  }
  return {b.cast(b.reshape(result, shape), delivered_dtype(args, input.dtype))};
}

}  // namespace oplane::ops
