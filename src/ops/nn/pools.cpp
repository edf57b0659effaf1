#include "kernels/nn/pool.h"

#include "kernels/primitives.h"
#include "ops/layout/cut.h"
#include "ops/nn/lowerings.h"
#include "ops/nn/operands.h"
#include "ops/reduce/reduce.h"

namespace oplane::ops {
namespace {

using kernels::Axes;
using kernels::Axis;

enum class Pooled : uint8_t { kSum, kGreatest, kGreatestAndIndex };

// Input: the volumes. A task is a run of results: part of a row, some rows, or some small channels.
class Pool final : public Routine {
 public:
  Pool(const View& volumes, const Axes& axes, Pooled pooled, Engine engine)
      : axes_(axes),
        kernel_((pooled == Pooled::kSum ? kernels::window_sums : kernels::window_maxima)(
            volumes.dtype, engine)),
        width_(width_of(volumes.dtype)),
        gives_indices_(pooled == Pooled::kGreatestAndIndex) {
    // Elements of the lines, which stay in the first-level cache.
    constexpr int64_t kCached = 4096;
    const auto& [z, y, x] = axes;
    columns_ = Cut::evenly(x.windows, kCached / divide_up(x.size, x.windows));
    const auto line = static_cast<int64_t>(kernels::line_length(x, columns_.step));
    rows_ = Cut::evenly(y.windows, columns_.count == 1 ? kCached / line : 1);
    const auto tile = static_cast<int64_t>(rows_.step) * static_cast<int64_t>(columns_.step);
    const bool is_whole = rows_.count == 1 && columns_.count == 1;
    planes_ = Cut(volumes.shape.product(0, 2) * z.windows, is_whole ? kCached / tile : 1);
    const int64_t results = static_cast<int64_t>(planes_.step) * tile + int64_t{kBatch};
    result_bytes_ = results * volumes.width();
    line_bytes_ = static_cast<int64_t>(rows_.step) * line * volumes.width();
  }

  const char* name() const override { return "pool"; }
  bool hands_results_on() const override { return !gives_indices_; }
  int64_t scratch_bytes() const override { return result_bytes_ + line_bytes_; }
  int64_t cost_per_element() const override { return gives_indices_ ? 8 : 1; }

  size_t start(Frame& /*frame*/) const override {
    return planes_.count * rows_.count * columns_.count;
  }

  void run(Frame& frame, size_t first, size_t last) const noexcept override {
    for (size_t task = first; task < last; ++task) run_task(frame, task);
  }

 private:
  void run_task(Frame& frame, size_t task) const {
    const View& volumes = *frame.inputs[0].view;
    kernels::PoolTile tile;
    tile.axes = &axes_;
    tile.depth_stride = byte_stride(volumes, 2);
    tile.row_stride = byte_stride(volumes, 3);
    tile.left = columns_.take(task);
    tile.top = rows_.take(task);
    tile.rows = rows_.length_from(tile.top);
    tile.columns = columns_.length_from(tile.left);
    tile.lines = frame.scratch + result_bytes_;
    const size_t first = planes_.take(task);
    const size_t start = (first * rows_.total + tile.top) * columns_.total + tile.left;
    const auto depths = static_cast<size_t>(axes_[0].windows);
    const auto channels = static_cast<size_t>(volumes.shape[1]);
    size_t count = 0;
    for (size_t plane = first; plane < first + planes_.length_from(first); ++plane) {
      const size_t channel = plane / depths;
      tile.depth = plane % depths;
      tile.in = frame.inputs[0].data +
                static_cast<ptrdiff_t>(channel / channels) * byte_stride(volumes, 0) +
                static_cast<ptrdiff_t>(channel % channels) * byte_stride(volumes, 1);
      tile.out = frame.scratch + count * width_;
      tile.indices = gives_indices_ ? frame.outputs[1].as<int64_t>() + start + count : nullptr;
      kernel_(tile);
      count += tile.rows * tile.columns;
    }
    frame.write(start, count, frame.scratch);
  }

  Axes axes_;
  kernels::PoolFunction kernel_;
  size_t width_;
  bool gives_indices_;
  // One depth of one channel each.
  Cut planes_;
  Cut rows_;
  Cut columns_;
  int64_t result_bytes_;
  int64_t line_bytes_;
};

// The windows of a call, over its input.
struct Windows {
  Windows(Builder& b, const Arguments& args)
      : spatial(spatial_rank(b)), batch(batched_input(args, spatial)) {
    if (batch.shape.product(1) == 0) {
      fail(Status::kShapeMismatch, "'input' has shape {}; expected only its batch to be empty",
           args.input().shape);
    }
    args.has("outputSize") ? adapt(args) : slide(args);
  }

  Axis& axis(size_t dim) { return axes[3 - spatial + dim]; }

  void slide(const Arguments& args) {
    const Dims taps = per_dimension(args, "kernelSize", spatial, 1);
    const bool has_stride = args.has("stride") && !args.scalars("stride").empty();
    const Dims stride = has_stride ? per_dimension(args, "stride", spatial, 1) : taps;
    const Dims padding = per_dimension(args, "padding", spatial, 0);
    const Dims dilation = args.has("dilation") ? per_dimension(args, "dilation", spatial, 1)
                                               : Dims::filled(spatial, 1);
    for (size_t dim = 0; dim < spatial; ++dim) {
      if (padding[dim] > taps[dim] / 2) {
        fail(Status::kInvalidArgument, "'padding' is {}; expected at most half of 'kernelSize', {}",
             padding, taps);
      }
      Axis& each = axis(dim) = {batch.shape[dim + 2], 0,           taps[dim], stride[dim],
                                dilation[dim],        padding[dim]};
      const int64_t room = each.size + 2 * each.before - each.extent() +
                           (args.flag("ceilMode") ? each.stride - 1 : 0);
      if (room < 0) {
        fail(Status::kShapeMismatch,
             "'input' has shape {} and the window {}; expected one that fits, with padding {} and "
             "dilation {}",
             args.input().shape, taps, padding, dilation);
      }
      // No window starts in the padding at the end.
      each.windows = std::min(room, each.size + each.before - 1) / each.stride + 1;
    }
  }

  void adapt(const Arguments& args) {
    const Dims sizes = per_dimension(args, "outputSize", spatial, -1);
    for (size_t dim = 0; dim < spatial; ++dim) {
      const int64_t size = batch.shape[dim + 2];
      const int64_t windows = sizes[dim] < 0 ? size : sizes[dim];
      const bool is_even = windows > 0 && size % windows == 0;
      const int64_t taps = is_even ? size / windows : 1;
      axis(dim) = {size, windows, taps, taps, 1, 0, !is_even};
    }
  }

  // Whether the windows are long and do not overlap, which suits a reduction better.
  bool are_blocks() const {
    const auto is_plain = [](const Axis& each) {
      return !each.is_adaptive && !each.reaches_padding() && each.dilation == 1 &&
             (each.stride >= each.taps || each.windows == 1);
    };
    return std::ranges::all_of(axes, is_plain) &&
           (axes[2].taps >= int64_t{kBatch} || axes[1].windows * axes[2].windows == 1);
  }

  // `x` is the batch in float32 or float64.
  Results fold(Builder& b, const View& x, Pooled pooled) {
    const Dims shape = windows_shape(batch, batch.shape[1], axes);
    if (pooled != Pooled::kGreatestAndIndex && shape.product() > 0 && are_blocks()) {
      View blocks = x;
      Dims dims;
      for (size_t dim = 0; dim < spatial; ++dim) {
        dims.push_back(static_cast<int64_t>(blocks.rank()));
        blocks = blocks.unfold(dim + 2, axis(dim).taps, axis(dim).stride);
      }
      return {without_dims((pooled == Pooled::kSum ? sum : amax)(b, blocks, dims), dims)};
    }
    Results results = {b.temporary(x.dtype, shape)};
    if (pooled == Pooled::kGreatestAndIndex) {
      b.use_ai_cpu("each window's position is found on its own");
      results.push_back(b.temporary(DType::kInt64, shape));
    }
    if (shape.product() == 0) return results;
    const View volumes = as_volumes(b, x);
    b.routine(std::make_unique<Pool>(volumes, axes, pooled, b.engine()),
              {.inputs = {volumes}, .outputs = results});
    return results;
  }

  // How many elements each window along `dim` has, as a tensor that broadcasts over the results.
  View counts(Builder& b, size_t dim, bool counts_padding, DType dtype) {
    Axis each = axis(dim);
    if (counts_padding) each.size += 2 * std::exchange(each.before, 0);
    if (!each.is_adaptive && !each.reaches_padding()) return b.constant(each.taps, dtype);
    std::vector<uint32_t> sizes(static_cast<size_t>(each.windows));
    for (size_t i = 0; i < sizes.size(); ++i) {
      sizes[i] = static_cast<uint32_t>(each.span(static_cast<int64_t>(i)).count);
    }
    const View table = b.constant(DType::kUInt32, {each.windows}, sizes.data());
    return along_channels(b.cast(table, dtype), spatial - 1 - dim);
  }

  size_t spatial;
  View batch;
  Axes axes;
};

}  // namespace

Results max_pool(Builder& b, const Arguments& args) {
  Windows windows(b, args);
  const DType dtype = windows.batch.dtype;
  // One of the two holds every integer that is accepted.
  const bool is_wide = width_of(dtype) >= (kIntegers.contains(dtype) ? 4 : 8);
  Results results =
      windows.fold(b, b.cast(windows.batch, is_wide ? DType::kFloat64 : DType::kFloat32),
                   args.flag("returnIndices") ? Pooled::kGreatestAndIndex : Pooled::kGreatest);
  results[0] = b.cast(results[0], dtype);
  for (View& result : results) result = batched_like_input(args, result);
  return results;
}

Results avg_pool(Builder& b, const Arguments& args) {
  Windows windows(b, args);
  const View sums = windows.fold(b, b.widen(windows.batch), Pooled::kSum)[0];
  View divisor = b.constant(1, sums.dtype);
  if (args.has("divisorOverride")) {
    const int64_t given = args.integer("divisorOverride");
    if (given == 0)
      fail(Status::kInvalidArgument, "'divisorOverride' is 0; expected another number");
    divisor = b.constant(given, sums.dtype);
  } else if (!sums.empty()) {
    const bool counts_padding = args.has("countIncludePad") && args.flag("countIncludePad");
    for (size_t dim = 0; dim < windows.spatial; ++dim) {
      const View counts = windows.counts(b, dim, counts_padding, sums.dtype);
      divisor = dim == 0 ? counts : b.map(kernels::kMul, {divisor, counts});
    }
  }
  const View means = b.map(kernels::kDiv, {sums, divisor});
  return {batched_like_input(args, b.cast(means, windows.batch.dtype))};
}

}  // namespace oplane::ops
