// Resizes each source row that is needed, once, and blends the results down the columns.
// A vector holds one pixel of several channels, so neither pass has to gather.
#include "ops/image/resize.h"

#include <algorithm>
#include <array>

#include "core/storage.h"
#include "kernels/layout/copy.h"
#include "ops/layout/packer.h"

namespace oplane {
namespace {

constexpr size_t kRowsPerBand = 16;
// Most pictures are narrower than this, and so are one strip.
constexpr size_t kWidestStrip = 1 << 13;
// About a millisecond of work.
constexpr size_t kTapsPerTask = 1 << 20;
// Starting a row costs about as much as this many pixels.
constexpr int64_t kNarrow = 16;
// A dimension that is only copied still has a filter, which grows with its length.
constexpr int64_t kLongestCopied = 1 << 24;

// A dimension that keeps its size is copied, not filtered.
Filter filter_for(const Stretch& stretch, const Sampling& sampling, DType dtype) {
  return stretch.is_unchanged() ? Filter({stretch.from, stretch.to}, {}, dtype)
                                : Filter(stretch, sampling, dtype);
}

// A chain of tasks makes a band of rows of one strip of one group of channels. It has one task,
// unless the band takes very many source rows.
class Resize final : public Routine {
 public:
  Resize(const View& images, const Stretch& height, const Stretch& width, const Sampling& sampling,
         Engine engine)
      : dtype_(compute_type_of(images.dtype)),
        kernels_(kernels::resampler(dtype_, engine)),
        packer_(images.dtype, dtype_, engine),
        scatter_(kernels::copy(width_of(dtype_), engine)),
        down_(filter_for(height, sampling, dtype_)),
        across_(filter_for(width, sampling, dtype_)),
        groups_(divide_up(static_cast<size_t>(images.shape[1]), kernels_.lanes)),
        bands_(divide_up(static_cast<size_t>(height.to), kRowsPerBand)),
        strips_(across_.cut(std::min(kWidestStrip, kTapsPerTask / down_.width()), kWidestStrip)) {
    size_t pixels = 0;
    size_t source_pixels = 0;
    for (const Strip& strip : strips_) {
      pixels = std::max(pixels, round_up(strip.size, kernels::kPixelGroup));
      source_pixels = std::max(source_pixels, strip.source_size);
    }
    const auto lanes = static_cast<int64_t>(kernels_.lanes);
    const auto taps = static_cast<int64_t>(down_.width());
    source_bytes_ = packer_.scratch_bytes(static_cast<int64_t>(source_pixels + overrun()) * lanes);
    row_bytes_ = round_up<int64_t>(static_cast<int64_t>(pixels * width_of(dtype_)) * lanes,
                                   Storage::kAlignment);
    scratch_bytes_ = int64_t{sizeof(Cursor)} + source_bytes_ + (taps + 1) * row_bytes_ +
                     taps * int64_t{sizeof(std::byte*)};

    const auto source_rows = static_cast<size_t>(height.from);
    const size_t band_rows =
        std::min(kRowsPerBand * down_.width(), source_rows / bands_ + down_.width());
    rows_per_task_ = divide_up(kTapsPerTask, pixels * across_.width() + source_pixels);
    chain_length_ = divide_up(std::min(band_rows, source_rows), rows_per_task_);
  }

  const char* name() const override { return "resize"; }
  int64_t scratch_bytes() const override { return scratch_bytes_; }
  int64_t cost_per_element() const override { return 4; }

  size_t chain_length(const Frame& /*frame*/) const override { return chain_length_; }

  size_t start(Frame& frame) const override {
    const auto images = static_cast<size_t>(frame.inputs[0].view->shape[0]);
    return images * groups_ * strips_.size() * bands_ * chain_length_;
  }

  void run(Frame& frame, size_t first, size_t last) const noexcept override {
    auto& cursor = *reinterpret_cast<Cursor*>(frame.scratch);
    for (size_t task = first; task < last; ++task) {
      const size_t link = task % chain_length_;
      const size_t band = task / chain_length_ % bands_;
      const size_t column = task / chain_length_ / bands_;
      // A band that follows its neighbour finds the source rows that they share in the ring.
      if (link == 0 && (task == first || band == 0)) cursor = {band * kRowsPerBand, 0};
      resize_rows(frame, column / strips_.size(), strips_[column % strips_.size()], cursor,
                  (band + 1) * kRowsPerBand, link + 1 < chain_length_ ? rows_per_task_ : SIZE_MAX);
    }
  }

 private:
  // The next row to make, and the first source row that is not in the ring yet.
  struct alignas(Storage::kAlignment) Cursor {
    size_t row;
    size_t source_row;
  };

  // The pixels of one row from `x` on, by channels.
  Plane<std::byte> row_of(const BoundView& operand, size_t group, size_t y, size_t x) const {
    const View& view = *operand.view;
    const auto stride = [&](size_t dim) {
      return static_cast<ptrdiff_t>(view.strides[dim] * view.width());
    };
    return {operand.data + static_cast<ptrdiff_t>(group / groups_) * stride(0) +
                static_cast<ptrdiff_t>(group % groups_ * kernels_.lanes) * stride(1) +
                static_cast<ptrdiff_t>(y) * stride(2) + static_cast<ptrdiff_t>(x) * stride(3),
            stride(3), stride(1)};
  }

  struct SourceRow {
    const std::byte* data;
    size_t step;  // The elements from one pixel to the next.
  };

  // A row as the kernel needs it: where it lies if possible, and otherwise in the scratch.
  SourceRow fetch(const Frame& frame, size_t group, size_t channels, const Strip& strip,
                  size_t y) const {
    const View& view = *frame.inputs[0].view;
    const Plane<std::byte> row = row_of(frame.inputs[0], group, y, strip.source_first);
    const size_t pixels = strip.source_size;
    std::byte* const room = frame.scratch + sizeof(Cursor);
    if (view.strides[1] != 1 || view.strides[3] <= 0 ||
        view.strides[3] > static_cast<int64_t>(kernels_.lanes)) {
      packer_.pack(pixels, channels, {row.data, row.row_stride, row.column_stride}, room);
      return {room, channels};
    }
    // Channels last: one run, with whatever lies between the pixels, such as an unused alpha.
    const auto step = static_cast<size_t>(view.strides[3]);
    const bool runs_into_next_row = static_cast<int64_t>(y) + 1 < view.shape[2] &&
                                    view.strides[2] == view.shape[3] * view.strides[3];
    const auto width = static_cast<size_t>(view.shape[3]);
    const size_t readable = (runs_into_next_row ? 2 * width : width) - strip.source_first;
    if (pixels + overrun() < readable && !packer_.converts()) return {row.data, step};
    packer_.pack(1, (pixels - 1) * step + channels, {row.data, 0, row.column_stride}, room);
    return {room, step};
  }

  // The most pixels that the kernel reads past the end of a row.
  size_t overrun() const { return across_.width() + kBatch; }

  // Goes on to row `bottom`, or until it has resized `budget` source rows.
  void resize_rows(const Frame& frame, size_t group, const Strip& strip, Cursor& cursor,
                   size_t bottom, size_t budget) const {
    const Dims& shape = frame.outputs[0].view->shape;
    const size_t lanes = kernels_.lanes;
    const size_t channels =
        std::min(lanes, static_cast<size_t>(shape[1]) - group % groups_ * lanes);
    const auto width = static_cast<ptrdiff_t>(width_of(dtype_));
    const auto row_bytes = static_cast<size_t>(row_bytes_);
    const size_t pixels = round_up(strip.size, kernels::kPixelGroup);
    const kernels::Taps columns = across_.taps(strip.first);

    // After the cursor come a source row, a ring of resized ones, their blend and their addresses.
    std::byte* const ring = frame.scratch + sizeof(Cursor) + source_bytes_;
    std::byte* const blend = ring + down_.width() * row_bytes;
    auto* const rows = reinterpret_cast<const std::byte**>(blend + row_bytes);
    const auto slot = [&](size_t y) { return ring + y % down_.width() * row_bytes; };

    for (auto& [y, next] = cursor; y < std::min(bottom, static_cast<size_t>(shape[2])); ++y) {
      const kernels::Taps taps = down_.taps(y);
      const size_t start = taps.windows->start;
      for (next = std::max(next, start); next < start + taps.windows->count; ++next) {
        if (budget-- == 0) return;
        const SourceRow row = fetch(frame, group, channels, strip, next);
        kernels_.across(pixels, columns, row.data, row.step, slot(next));
      }
      for (size_t i = 0; i < taps.width; ++i) rows[i] = slot(start + i);
      // A lone tap has weight 1.
      const bool blends = taps.windows->count > 1;
      if (blends) kernels_.down(pixels * lanes, taps, rows, blend);
      scatter_(strip.size, channels,
               {blends ? blend : rows[0], static_cast<ptrdiff_t>(lanes) * width, width},
               row_of(frame.outputs[0], group, y, strip.first));
    }
  }

  DType dtype_;
  kernels::Resampler kernels_;
  Packer packer_;
  CopyFunction scatter_;
  Filter down_;
  Filter across_;
  size_t groups_;
  size_t bands_;
  std::vector<Strip> strips_;
  // Of the source.
  size_t rows_per_task_;
  size_t chain_length_;
  int64_t source_bytes_;
  int64_t row_bytes_;
  int64_t scratch_bytes_;
};

View resize_by_rows(Builder& builder, const View& images, const Stretch& height,
                    const Stretch& width, const Sampling& sampling) {
  const View result = builder.temporary(compute_type_of(images.dtype),
                                        {images.shape[0], images.shape[1], height.to, width.to});
  // Where the strides allow it, channels of different images share a vector.
  const auto merged = [](const View& view) {
    return view.reshape({1, view.shape[0] * view.shape[1], view.shape[2], view.shape[3]});
  };
  const View source = merged(images).value_or(images);
  if (source.shape[1] == 1 && source.dtype != DType::kUInt8) {
    builder.use_ai_cpu("one channel would fill one lane");
  }
  builder.routine(
      std::make_unique<Resize>(source, height, width, sampling, builder.engine()),
      {.inputs = {source}, .outputs = {source.shape[0] == 1 ? *merged(result) : result}});
  return result;
}

// Resizes one dimension of [planes, height, width], with rows that run along the longest.
View resize_along(Builder& builder, const View& planes, size_t dim, const Stretch& stretch,
                  const Sampling& sampling) {
  if (stretch.is_unchanged()) return planes;
  size_t longer = (dim + 1) % 3;
  size_t shorter = (dim + 2) % 3;
  if (planes.shape[longer] < planes.shape[shorter]) std::swap(longer, shorter);
  const bool is_longest = std::max(stretch.from, stretch.to) >= planes.shape[longer];
  // The dimensions that serve as channels, height and width.
  const std::array roles =
      is_longest ? std::array{longer, shorter, dim} : std::array{shorter, dim, longer};
  Dims order;
  Dims back = Dims::filled(3, 0);
  for (const size_t role : roles) {
    back[role] = static_cast<int64_t>(order.size());
    order.push_back(static_cast<int64_t>(role));
  }
  const auto stretch_of = [&](size_t role) {
    return role == dim ? stretch : Stretch{planes.shape[role], planes.shape[role]};
  };
  const View images = planes.permute(order).unsqueeze(0);
  return resize_by_rows(builder, images, stretch_of(roles[1]), stretch_of(roles[2]), sampling)
      .select(0, 0)
      .permute(back);
}

}  // namespace

View resize_planes(Builder& builder, const View& images, const Stretch& height,
                   const Stretch& width, const Sampling& sampling) {
  const int64_t planes = images.shape[0] * images.shape[1];
  const int64_t row = std::max(width.from, width.to) * std::min<int64_t>(planes, 2);
  const int64_t longest = std::max({planes, height.from, height.to});
  if (row > kNarrow || longest < 4 * kNarrow || longest > kLongestCopied) {
    return resize_by_rows(builder, images, height, width, sampling);
  }
  // The same two passes in the same order, and so the same bits, but each with long rows.
  View result = builder.reshape(images, {planes, height.from, width.from});
  result = resize_along(builder, result, 2, width, sampling);
  result = resize_along(builder, result, 1, height, sampling);
  return builder.reshape(result, {images.shape[0], images.shape[1], height.to, width.to});
}

}  // namespace oplane
