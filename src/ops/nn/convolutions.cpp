#include <numeric>

#include "kernels/primitives.h"
#include "ops/nn/convolver.h"
#include "ops/nn/lowerings.h"
#include "ops/nn/operands.h"

namespace oplane::ops {
namespace {

using kernels::Axes;
using kernels::Axis;

// The arguments that both kinds of convolution have.
struct Layer {
  Layer(Builder& b, const Arguments& args, bool is_transposed)
      : spatial(spatial_rank(b)),
        weight(args.tensor("weight", {args.input().dtype})),
        batch(batched_input(args, spatial)),
        groups(args.integer("groups", 1)),
        stride(per_dimension(args, "stride", spatial, 1)),
        dilation(per_dimension(args, "dilation", spatial, 1)) {
    const int64_t channels = batch.shape[1];
    const bool fits =
        weight.rank() == batch.rank() && weight.shape.product(2) > 0 &&
        weight.shape[0] % groups == 0 && channels % groups == 0 &&
        (is_transposed ? weight.shape[0] == channels : weight.shape[1] == channels / groups);
    if (!fits) {
      refuse_shapes(
          args, "input", "weight",
          format(
              "a weight of [{}] and {} sizes above 0, with channels and filters in {} equal groups",
              is_transposed ? "channels, filters / groups" : "filters, channels / groups", spatial,
              groups));
    }
    filters = is_transposed ? weight.shape[1] * groups : weight.shape[0];
    if (args.has("bias") && args.tensor("bias", {batch.dtype}).shape != Dims{filters}) {
      refuse_shapes(args, "weight", "bias", format("a bias of [{}]", filters));
    }
  }

  // Of the spatial dimension `dim`, but for the padding and the number of windows.
  Axis axis(size_t dim) const {
    return {.size = batch.shape[dim + 2],
            .taps = weight.shape[dim + 2],
            .stride = stride[dim],
            .dilation = dilation[dim]};
  }

  Results finish(Builder& b, const Arguments& args, View sums) const {
    if (args.has("bias")) {
      sums = b.map(kernels::kAdd, {sums, along_channels(args.tensor("bias"), spatial)});
    }
    return {batched_like_input(args, b.cast(sums, batch.dtype))};
  }

  size_t spatial;
  View weight;
  View batch;
  int64_t groups;
  Dims stride;
  Dims dilation;
  int64_t filters;
};

// In a transposed convolution, the taps along an axis that are `period` apart reach the same
// results. Together they are an ordinary filter, called a phase. The first few phases may have one
// tap more than the rest, which makes two kinds.
struct Phases {
  Phases(const Axis& axis, bool are_longer)
      : period(std::min(axis.stride / std::gcd(axis.stride, axis.dilation), axis.taps)),
        first(are_longer ? 0 : axis.taps % period),
        count(are_longer ? axis.taps % period : period - first),
        taps(axis.taps / period + (are_longer ? 1 : 0)) {}

  int64_t period;
  int64_t first;
  int64_t count;
  int64_t taps;
};

// Fills the part of the uncropped result that one kind of phase along each axis gives. Bit `dim` of
// `kinds` picks the longer ones. `weight` is [filters, channels / groups, taps...].
void add_phases(Builder& b, const Layer& layer, const View& batch, View weight, size_t kinds,
                View target) {
  Axes axes;
  Dims weight_shape = {layer.filters, weight.shape[1]};
  for (size_t dim = 0; dim < layer.spatial; ++dim) {
    const Axis given = layer.axis(dim);
    const Phases phases(given, (kinds >> dim & 1) != 0);
    if (phases.count == 0) return;
    Axis& axis = axes[3 - layer.spatial + dim];
    axis = {.size = given.size,
            .taps = phases.taps,
            .dilation = std::max<int64_t>(phases.period * given.dilation / given.stride, 1)};
    axis.before = axis.extent() - 1;
    axis.windows = axis.size + axis.before;

    // Each view gains a dimension for the phases, which goes after the filters.
    const size_t at = 2 * dim + 2;
    const size_t last = weight.rank();
    weight = weight.narrow(at, phases.first, (phases.taps - 1) * phases.period + phases.count)
                 .unfold(at, phases.count, phases.period)
                 .flip(at)
                 .move_dim(last, dim + 1);
    const int64_t reach = (phases.count - 1) * given.dilation + 1;
    target =
        target.narrow(at, phases.first * given.dilation, (axis.windows - 1) * given.stride + reach)
            .unfold(at, reach, given.stride)
            .narrow(last, 0, phases.count, given.dilation)
            .move_dim(last, dim + 2);
    weight_shape[0] *= phases.count;
    weight_shape.push_back(phases.taps);
  }
  const View sums = convolve(b, batch, b.reshape(weight, weight_shape), layer.groups, axes);
  b.copy_into(target, b.reshape(sums, target.shape));
}

}  // namespace

Results conv(Builder& b, const Arguments& args) {
  const Layer layer(b, args, /*is_transposed=*/false);
  const bool is_same = args.text("padding") == "same";
  const Dims padding = args.text("padding").empty()
                           ? per_dimension(args, "padding", layer.spatial, 0)
                           : Dims::filled(layer.spatial, 0);
  Axes axes;
  for (size_t dim = 0; dim < layer.spatial; ++dim) {
    Axis& axis = axes[3 - layer.spatial + dim] = layer.axis(dim);
    if (is_same && axis.stride != 1) {
      fail(Status::kInvalidArgument, "'stride' is {}; expected 1 with the padding 'same'",
           layer.stride);
    }
    const int64_t added = is_same ? axis.extent() - 1 : 2 * padding[dim];
    if (axis.size + added < axis.extent()) {
      refuse_shapes(args, "input", "weight",
                    format("a window that fits in the input, with padding {} and dilation {}",
                           padding, layer.dilation));
    }
    axis.before = added / 2;
    axis.windows = (axis.size + added - axis.extent()) / axis.stride + 1;
  }
  return layer.finish(
      b, args, convolve(b, widened(b, layer.batch), b.widen(layer.weight), layer.groups, axes));
}

Results conv_transpose(Builder& b, const Arguments& args) {
  const Layer layer(b, args, /*is_transposed=*/true);
  const Dims padding = per_dimension(args, "padding", layer.spatial, 0);
  const Dims extra = per_dimension(args, "outputPadding", layer.spatial, 0);
  Dims shape = {layer.batch.shape[0], layer.filters};
  for (size_t dim = 0; dim < layer.spatial; ++dim) {
    const Axis axis = layer.axis(dim);
    if (extra[dim] >= std::max(axis.stride, axis.dilation)) {
      fail(Status::kInvalidArgument,
           "'outputPadding' is {}; expected less than the stride or the dilation", extra);
    }
    shape.push_back((axis.size - 1) * axis.stride + axis.extent() + extra[dim]);
    if (axis.size == 0 || shape.back() <= 2 * padding[dim]) {
      refuse_shapes(args, "input", "weight",
                    format("a result that padding {} leaves a part of", padding));
    }
  }

  const View batch = widened(b, layer.batch);
  const View whole = b.full(shape, 0, batch.dtype);
  if (!batch.empty() && !whole.empty()) {
    Dims grouped = layer.weight.shape;
    grouped[0] /= layer.groups;
    grouped.insert(0, layer.groups);
    Dims turned = layer.weight.shape;
    turned[0] = layer.filters;
    turned[1] = grouped[1];
    const View weight =
        b.reshape(b.reshape(b.widen(layer.weight), grouped).transpose(1, 2), turned);
    for (size_t kinds = 0; kinds < size_t{1} << layer.spatial; ++kinds) {
      add_phases(b, layer, batch, weight, kinds, whole);
    }
  }
  View cropped = whole;
  for (size_t dim = 0; dim < layer.spatial; ++dim) {
    cropped = cropped.narrow(dim + 2, padding[dim], shape[dim + 2] - 2 * padding[dim]);
  }
  return layer.finish(b, args, cropped);
}

}  // namespace oplane::ops
