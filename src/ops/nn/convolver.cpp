// A convolution goes a tile of results at a time. What the tile reads is first copied to scratch,
// with its padding and without its strides, so that the kernels see only dense runs.
#include "ops/nn/convolver.h"

#include <cstring>
#include <numeric>
#include <tuple>

#include "kernels/layout/copy.h"
#include "kernels/linalg/matmul.h"
#include "kernels/nn/taps.h"
#include "ops/layout/cut.h"
#include "ops/nn/operands.h"

namespace oplane::ops {
namespace {

using kernels::Axes;
using kernels::Axis;

// The most terms that are summed one after another.
constexpr auto kDepth = static_cast<int64_t>(kernels::kDeepestTile);

// `channels` and `filters` are those of one group.
struct Convolution {
  Axes axes;
  int64_t images;
  int64_t groups;
  int64_t channels;
  int64_t filters;
  DType dtype;
  Engine engine;

  int64_t taps() const { return axes[0].taps * axes[1].taps * axes[2].taps; }
  // The terms of each result.
  int64_t terms() const { return channels * taps(); }

  // The rows and the columns of the result, cut into tiles of about `elements`.
  std::pair<Cut, Cut> tiles(int64_t elements, int64_t widest) const {
    const Cut columns = Cut::evenly(axes[2].windows, std::min(elements, widest), kBatch);
    return {Cut::evenly(axes[1].windows, elements / static_cast<int64_t>(columns.step)), columns};
  }
};

// Inputs: the volumes, and the row-major weights. A task is a tile: some rows and columns at one
// depth, for some filters of some groups.
class Convolver : public Routine {
 public:
  const char* name() const override { return "convolve"; }
  bool hands_results_on() const override { return true; }
  int64_t scratch_bytes() const override { return scratch_bytes_; }
  int64_t cost_per_element() const override { return conv_.terms() / 2 + 1; }

  size_t start(Frame& /*frame*/) const override {
    return static_cast<size_t>(conv_.images * conv_.axes[0].windows) * groups_.count * rows_.count *
           columns_.count * filters_.count;
  }

  void run(Frame& frame, size_t first, size_t last) const noexcept override {
    const auto depths = static_cast<size_t>(conv_.axes[0].windows);
    for (size_t task = first; task < last; ++task) {
      size_t rest = task;
      Tile tile;
      tile.filter = filters_.take(rest);
      tile.left = columns_.take(rest);
      tile.top = rows_.take(rest);
      tile.depth = rest % depths;
      rest /= depths;
      tile.group = groups_.take(rest);
      tile.image = rest;
      tile.rows = rows_.length_from(tile.top);
      tile.columns = columns_.length_from(tile.left);
      tile.follows_its_like = task != first && depths * rows_.count * columns_.count == 1;
      compute(frame, tile);
    }
  }

 protected:
  struct Tile {
    size_t image;
    size_t group;
    size_t filter;
    size_t depth;
    size_t top;
    size_t left;
    size_t rows;
    size_t columns;
    // The scratch is as a tile with the same padding left it.
    bool follows_its_like;
  };

  // Planes in scratch, one for each of some channels. Pitches count bytes.
  struct Stage {
    std::byte* data;
    size_t channels;
    size_t rows;
    size_t columns;
    size_t channel_pitch;
    size_t row_pitch;
  };

  explicit Convolver(const Convolution& conv)
      : conv_(conv),
        width_(width_of(conv.dtype)),
        copy_(kernels::copy(width_, conv.engine)),
        is_padded_(std::ranges::any_of(conv.axes, &Axis::reaches_padding)) {}

  virtual void compute(Frame& frame, const Tile& tile) const = 0;

  // Gives a part of the scratch, as its offset.
  size_t reserve(int64_t elements) {
    const int64_t bytes = round_up<int64_t>(elements * static_cast<int64_t>(width_), 64);
    return static_cast<size_t>(std::exchange(scratch_bytes_, scratch_bytes_ + bytes));
  }

  // Copies what one tap reads, for the windows from the tile's first on and the channels from
  // `channel`. Where it reads padding, the stage is left as it was.
  void gather(const BoundView& input, const Tile& tile, size_t channel,
              const std::array<size_t, 3>& tap, const Stage& stage) const {
    const auto& [z, y, x] = conv_.axes;
    const auto position = [](const Axis& axis, size_t window, size_t of_tap) {
      return axis.position(static_cast<int64_t>(window), static_cast<int64_t>(of_tap));
    };
    const int64_t depth = position(z, tile.depth, tap[0]);
    const int64_t top = position(y, tile.top, tap[1]);
    const int64_t left = position(x, tile.left, tap[2]);
    const kernels::Inside rows(top, y.stride, static_cast<int64_t>(stage.rows), y.size);
    const kernels::Inside columns(left, x.stride, static_cast<int64_t>(stage.columns), x.size);
    if (depth < 0 || depth >= z.size || rows.count() == 0 || columns.count() == 0) return;

    const auto step = [&](size_t dim, int64_t count) {
      return static_cast<ptrdiff_t>(count * byte_stride(*input.view, dim));
    };
    Plane<const std::byte> from = {input.data + step(0, static_cast<int64_t>(tile.image)) +
                                       step(1, static_cast<int64_t>(channel)) + step(2, depth) +
                                       step(3, top + rows.begin * y.stride) +
                                       step(4, left + columns.begin * x.stride),
                                   step(3, y.stride), step(4, x.stride)};
    Plane<std::byte> to = {stage.data + static_cast<size_t>(rows.begin) * stage.row_pitch +
                               static_cast<size_t>(columns.begin) * width_,
                           static_cast<ptrdiff_t>(stage.row_pitch), static_cast<ptrdiff_t>(width_)};
    copy_planes(stage.channels, rows.count(), columns.count(), from, step(1, 1), to,
                static_cast<ptrdiff_t>(stage.channel_pitch));
  }

  // A copy takes two dimensions, so the shorter of the other two is left to a loop.
  void copy_planes(size_t planes, size_t rows, size_t columns, Plane<const std::byte> from,
                   ptrdiff_t from_step, Plane<std::byte> to, ptrdiff_t to_step) const {
    if (planes > rows) {
      std::swap(planes, rows);
      std::swap(from_step, from.row_stride);
      std::swap(to_step, to.row_stride);
    }
    for (; planes != 0; --planes, from.data += from_step, to.data += to_step) {
      copy_(rows, columns, from, to);
    }
  }

  // Hands on the tile's row-major results for `count` filters.
  void deliver(Frame& frame, const Tile& tile, size_t filter, size_t count,
               const std::byte* results) const {
    const size_t plane = rows_.total * columns_.total;
    const size_t volume = static_cast<size_t>(conv_.axes[0].windows) * plane;
    size_t start =
        (tile.image * static_cast<size_t>(conv_.groups * conv_.filters) + filter) * volume +
        tile.depth * plane + tile.top * columns_.total + tile.left;
    if (tile.rows * tile.columns == volume) return frame.write(start, count * volume, results);
    const size_t rows_at_once = columns_.count == 1 ? tile.rows : 1;
    for (; count != 0; --count, start += volume) {
      for (size_t row = 0; row < tile.rows; row += rows_at_once) {
        frame.write(start + row * columns_.total, rows_at_once * tile.columns, results);
        results += rows_at_once * tile.columns * width_;
      }
    }
  }

  // The weights from one term of one filter, which counts those of all groups.
  const std::byte* weights(const Frame& frame, size_t filter, size_t term) const {
    return frame.inputs[1].data + (filter * static_cast<size_t>(conv_.terms()) + term) * width_;
  }

  const Convolution conv_;
  const size_t width_;
  const CopyFunction copy_;
  const bool is_padded_;
  Cut groups_;
  Cut filters_;
  Cut rows_;
  Cut columns_;

 private:
  int64_t scratch_bytes_ = 0;
};

// For many filters: a block of the tile's windows is unfolded, and multiplied by the weights.
class ByProducts final : public Convolver {
 public:
  explicit ByProducts(const Convolution& conv)
      : Convolver(conv),
        by_tiles_(kernels::matmul(conv.dtype, kernels::MatmulMethod::kTiles, conv.engine)),
        by_dots_(kernels::matmul(conv.dtype, kernels::MatmulMethod::kDots, conv.engine)),
        terms_(Cut::evenly(conv.terms(), kDepth)) {
    // The windows and the results stay in the second-level cache, and a task takes about a
    // millisecond.
    constexpr int64_t kCached = 1 << 16;
    constexpr int64_t kTaskProducts = 1 << 25;
    const bool is_small = conv.axes[1].windows * conv.axes[2].windows <= 1024;
    groups_ = Cut(conv.groups, 1);
    filters_ = Cut::evenly(conv.filters, is_small ? 128 : 256, 4);
    const auto filters = static_cast<int64_t>(filters_.step);
    const auto terms = static_cast<int64_t>(terms_.step);
    const int64_t elements = std::clamp<int64_t>(
        std::min(kCached / (terms + filters), kTaskProducts / filters / conv.terms()), 64, 1024);
    std::tie(rows_, columns_) = conv.tiles(elements, elements);
    const auto tile = static_cast<int64_t>(rows_.step) * static_cast<int64_t>(columns_.step);
    // An odd number of cache lines, so that a column of the windows spreads over the cache's sets.
    pitch_ = (divide_up<size_t>(static_cast<size_t>(tile) * width_, 64) | 1) * 64;
    reserve(terms * static_cast<int64_t>(pitch_ / width_));
    results_ = reserve(filters * tile);
    column_ = reserve(terms);
  }

 private:
  void compute(Frame& frame, const Tile& tile) const override {
    const size_t filter = tile.group * filters_.total + tile.filter;
    const auto width = static_cast<ptrdiff_t>(width_);
    const size_t elements = tile.rows * tile.columns;
    kernels::MatmulBlock block = {
        .rows = filters_.length_from(tile.filter),
        .columns = elements,
        .depth = 0,
        .a = {nullptr, static_cast<ptrdiff_t>(terms_.total) * width, width},
        .b = {frame.scratch, static_cast<ptrdiff_t>(pitch_), width},
        .c = frame.scratch + results_,
        .c_stride = static_cast<ptrdiff_t>(elements) * width,
        .accumulates = false};
    for (size_t term = 0; term < terms_.total; term += terms_.step, block.accumulates = true) {
      block.depth = terms_.length_from(term);
      block.a.data = weights(frame, filter, term);
      unfold(frame, tile, term, block.depth);
      multiply(block, frame.scratch + column_);
    }
    deliver(frame, tile, filter, block.rows, block.c);
  }

  // A square of an odd side leaves one column beside whole vectors, which is quicker as dot
  // products.
  void multiply(kernels::MatmulBlock block, std::byte* column) const {
    if (block.columns % 4 != 1) return by_tiles_(block);
    const size_t last = --block.columns * width_;
    if (last != 0) by_tiles_(block);
    const auto width = static_cast<ptrdiff_t>(width_);
    copy_(block.depth, 1, {block.b.data + last, block.b.row_stride, width}, {column, width, width});
    block.columns = 1;
    block.b = {column, width, width};
    block.c += last;
    by_dots_(block);
  }

  // A row of the windows for each term. Those of one tap are gathered together.
  void unfold(const Frame& frame, const Tile& tile, size_t first, size_t count) const {
    if (is_padded_) std::memset(frame.scratch, 0, count * pitch_);
    const auto taps = static_cast<size_t>(conv_.taps());
    const auto wide = static_cast<size_t>(conv_.axes[2].taps);
    const auto high = static_cast<size_t>(conv_.axes[1].taps);
    for (size_t row = 0; row < std::min(count, taps); ++row) {
      const size_t tap = (first + row) % taps;
      gather(frame.inputs[0], tile,
             tile.group * static_cast<size_t>(conv_.channels) + (first + row) / taps,
             {tap / wide / high, tap / wide % high, tap % wide},
             {frame.scratch + row * pitch_, divide_up(count - row, taps), tile.rows, tile.columns,
              taps * pitch_, tile.columns * width_});
    }
  }

  kernels::MatmulFunction by_tiles_;
  kernels::MatmulFunction by_dots_;
  Cut terms_;
  size_t pitch_;
  size_t results_;
  size_t column_;
};

// Which taps along an axis read the same copy of the input. Those `period` apart do, each `shift`
// windows further on, so a copy needs a `margin` beyond the tile.
struct Sharing {
  Sharing() = default;
  Sharing(const Axis& axis, size_t tile) {
    const int64_t common = std::gcd(axis.stride, axis.dilation);
    const int64_t cycle = std::min(axis.stride / common, axis.taps);
    const int64_t step = axis.dilation / common;
    // Taps that lie further apart than the tile have nothing in common.
    period = static_cast<size_t>(step < static_cast<int64_t>(tile) ? cycle : axis.taps);
    shift = static_cast<size_t>(step);
    margin = offset_of(static_cast<size_t>(axis.taps - 1));
    const int64_t reach = (axis.taps - 1) / static_cast<int64_t>(period) * step;
    staged = static_cast<double>(period) * static_cast<double>(static_cast<int64_t>(tile) + reach);
  }

  size_t offset_of(size_t tap) const { return tap / period * shift; }

  size_t period = 1;
  size_t shift = 0;
  size_t margin = 0;
  // The length of all the copies together. Unlike `margin`, it holds for a filter of any size.
  double staged = 0;
};

// For few filters, as in a depthwise layer or on one channel. With the margins, each tap is a fixed
// distance from its result, so the kernel takes the tile's rows as one run.
class ByTaps final : public Convolver {
 public:
  // Taps that share little, as under a long stride, would make the stage hold every window.
  static bool has_small_stage(const Convolution& conv) {
    const auto& [z, y, x] = conv.axes;
    const auto [rows, columns] = tiles_of(conv);
    return static_cast<double>(z.taps) * Sharing(y, rows.step).staged *
               Sharing(x, columns.step).staged <=
           static_cast<double>(64 * kCached + 4 * conv.taps());
  }

  explicit ByTaps(const Convolution& conv)
      : Convolver(conv), sum_(kernels::sum_of_taps(conv.dtype, conv.engine)) {
    const auto& [z, y, x] = conv.axes;
    std::tie(rows_, columns_) = tiles_of(conv);
    down_ = Sharing(y, rows_.step);
    across_ = Sharing(x, columns_.step);
    pitch_ = columns_.step + across_.margin;
    const auto pitch = static_cast<int64_t>(pitch_);
    const int64_t plane = static_cast<int64_t>(rows_.step + down_.margin) * pitch;
    const int64_t staged = z.taps * static_cast<int64_t>(down_.period * across_.period) * plane;
    channels_ = Cut::evenly(conv.channels, std::min(2 * kCached / staged, kDepth / conv.taps()));
    filters_ = Cut(conv.filters, conv.filters);
    groups_ =
        Cut::evenly(conv.groups, kCached / std::max(staged * conv.channels, plane * conv.filters));
    if (channels_.count > 1) groups_ = Cut(conv.groups, 1);
    const auto groups = static_cast<int64_t>(groups_.step);
    const int64_t run =
        round_up<int64_t>(static_cast<int64_t>(rows_.step) * pitch, kernels::kTapsBatch);
    const int64_t stage = static_cast<int64_t>(channels_.step) * staged;
    reserve(groups * stage + int64_t{kernels::kTapsBatch});
    sums_ = reserve(groups * conv.filters * run);
    results_ = reserve(groups * conv.filters * run);
    plane_bytes_ = static_cast<size_t>(plane) * width_;
    channel_bytes_ = static_cast<size_t>(staged) * width_;
    sum_bytes_ = static_cast<size_t>(run) * width_;
    list_offsets();
  }

 private:
  static constexpr int64_t kCached = 4096;

  static std::pair<Cut, Cut> tiles_of(const Convolution& conv) {
    constexpr int64_t kTaskProducts = 1 << 21;
    const int64_t elements = std::clamp<int64_t>(kTaskProducts / conv.filters / conv.terms(),
                                                 4 * kernels::kTapsBatch, kCached);
    return conv.tiles(elements, conv.axes[1].taps > 1 ? kCached / 8 : kCached);
  }

  void list_offsets() {
    const auto wide = static_cast<size_t>(conv_.axes[2].taps);
    const auto high = static_cast<size_t>(conv_.axes[1].taps);
    const auto taps = static_cast<size_t>(conv_.taps());
    offsets_.resize(channels_.step * taps);
    for (size_t term = 0; term < offsets_.size(); ++term) {
      const size_t x = term % wide;
      const size_t y = term / wide % high;
      const size_t z = term % taps / wide / high;
      const size_t copy =
          (z * down_.period + y % down_.period) * across_.period + x % across_.period;
      offsets_[term] = term / taps * channel_bytes_ + copy * plane_bytes_ +
                       (down_.offset_of(y) * pitch_ + across_.offset_of(x)) * width_;
    }
  }

  void stage(const Frame& frame, const Tile& tile, size_t channel, size_t channels) const {
    for (size_t copy = 0; copy * plane_bytes_ < channel_bytes_; ++copy) {
      const size_t row = copy / across_.period;
      gather(frame.inputs[0], tile, channel,
             {row / down_.period, row % down_.period, copy % across_.period},
             {frame.scratch + copy * plane_bytes_, channels, tile.rows + down_.margin,
              tile.columns + across_.margin, channel_bytes_, pitch_ * width_});
    }
  }

  // Adds the terms of `channels` channels, from `channel`, to the sums of each filter of each
  // group.
  void add_terms(const Frame& frame, const Tile& tile, size_t groups, size_t channel,
                 size_t channels) const {
    const auto taps = static_cast<size_t>(conv_.taps());
    const size_t filters = filters_.total;
    for (size_t filter = 0; filter < filters; ++filter) {
      for (size_t term = 0; term < channels * taps; term += kDepth) {
        sum_({.n = round_up((tile.rows - 1) * pitch_ + tile.columns, kernels::kTapsBatch),
              .taps = std::min<size_t>(channels * taps - term, kDepth),
              .offsets = &offsets_[term],
              .in = frame.scratch,
              .weights = weights(frame, tile.group * filters + filter, channel * taps + term),
              .out = frame.scratch + sums_ + filter * sum_bytes_,
              .accumulates = channel + term != 0,
              .planes = groups,
              .in_step = channels * channel_bytes_,
              .weights_step = filters * channels * taps * width_,
              .out_step = filters * sum_bytes_});
      }
    }
  }

  // Several groups have all their channels in one block.
  void compute(Frame& frame, const Tile& tile) const override {
    // Beside the padding, this clears leftovers: their results go unused, but subnormals are slow.
    if (!tile.follows_its_like) std::memset(frame.scratch, 0, sums_);
    const size_t groups = groups_.length_from(tile.group);
    for (size_t channel = 0; channel < channels_.total; channel += channels_.step) {
      const size_t channels = channels_.length_from(channel);
      stage(frame, tile, tile.group * channels_.total + channel, groups * channels);
      add_terms(frame, tile, groups, channel, channels);
    }
    const auto bytes = [&](size_t elements) { return static_cast<ptrdiff_t>(elements * width_); };
    std::byte* const results = frame.scratch + results_;
    copy_planes(groups * filters_.total, tile.rows, tile.columns,
                {frame.scratch + sums_, bytes(pitch_), bytes(1)},
                static_cast<ptrdiff_t>(sum_bytes_), {results, bytes(tile.columns), bytes(1)},
                bytes(tile.rows * tile.columns));
    deliver(frame, tile, tile.group * filters_.total, groups * filters_.total, results);
  }

  kernels::TapsFunction sum_;
  Sharing down_;
  Sharing across_;
  Cut channels_;
  // Of a staged row and of a row of sums, in elements.
  size_t pitch_;
  size_t plane_bytes_;
  size_t channel_bytes_;
  size_t sum_bytes_;
  size_t sums_;
  size_t results_;
  // Where each term of a block of channels is, for the first result.
  std::vector<size_t> offsets_;
};

}  // namespace

View convolve(Builder& b, const View& batch, const View& weight, int64_t groups, Axes axes) {
  const Dims shape = windows_shape(batch, weight.shape[0], axes);
  if (batch.empty() || weight.empty()) return b.full(shape, 0, batch.dtype);
  View volumes = as_volumes(b, batch);
  // Where each result reads its own position, the rows may as well be one.
  const auto is_plain = [](const Axis& axis) {
    return axis.taps == 1 && axis.stride == 1 && axis.windows == axis.size &&
           !axis.reaches_padding();
  };
  const int64_t positions = batch.shape.product(2);
  const auto flat = volumes.reshape({batch.shape[0], batch.shape[1], 1, 1, positions});
  if (flat && std::ranges::all_of(axes, is_plain)) {
    volumes = *flat;
    axes = {Axis{}, Axis{}, Axis{.size = positions, .windows = positions}};
  }

  const Convolution conv = {
      axes,        batch.shape[0], groups, weight.shape[1], weight.shape[0] / groups,
      batch.dtype, b.engine()};
  // Unfolding an element costs about as much as three filters do.
  const bool unfolds = conv.filters >= (conv.taps() == 1 ? 4 : 16);
  std::unique_ptr<const Routine> routine;
  if (unfolds || !ByTaps::has_small_stage(conv)) {
    routine = std::make_unique<ByProducts>(conv);
  } else {
    routine = std::make_unique<ByTaps>(conv);
  }
  return b.routine(std::move(routine), {.inputs = {volumes, b.contiguous(weight)},
                                        .outputs = {b.temporary(batch.dtype, shape)}});
}

}  // namespace oplane::ops
