// Resizes each source row that is needed, once, and blends the results down the columns.
// A vector holds one pixel of several channels, so neither pass has to gather.
#include "ops/routines/resize.h"

#include <algorithm>

#include "core/storage.h"
#include "kernels/copy.h"
#include "ops/routines/packer.h"

namespace oplane {
namespace {

constexpr size_t kRowsPerTask = 16;

// A dimension that keeps its size is copied, not filtered.
Filter filter_for(const Stretch& stretch, const Sampling& sampling, DType dtype) {
  const bool is_unchanged = stretch.from == stretch.to && stretch.scale == 1;
  return {stretch, is_unchanged ? Sampling{} : sampling, dtype};
}

// A task is a band of rows of one group of channels.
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
        bands_(divide_up(static_cast<size_t>(height.to), kRowsPerTask)) {
    const auto lanes = static_cast<int64_t>(kernels_.lanes);
    const auto taps = static_cast<int64_t>(down_.width());
    const auto aligned = [](int64_t bytes) {
      return round_up<int64_t>(bytes, Storage::kAlignment);
    };
    source_bytes_ = packer_.scratch_bytes((width.from + static_cast<int64_t>(overrun())) * lanes);
    row_bytes_ = aligned(static_cast<int64_t>(across_.size() * width_of(dtype_)) * lanes);
    scratch_bytes_ = source_bytes_ + (taps + 1) * row_bytes_ + taps * int64_t{sizeof(std::byte*)};
  }

  int64_t scratch_bytes() const override { return scratch_bytes_; }
  int64_t cost_per_element() const override { return 4; }

  size_t start(Frame& frame) const override {
    return static_cast<size_t>(frame.inputs[0].view->shape[0]) * groups_ * bands_;
  }

  void run(Frame& frame, size_t first, size_t last) const noexcept override {
    // Neighbouring bands are done together, since they share source rows.
    while (first < last) {
      const size_t band = first % bands_;
      const size_t count = std::min(last - first, bands_ - band);
      resize_rows(frame, first / bands_, band * kRowsPerTask, (band + count) * kRowsPerTask);
      first += count;
    }
  }

 private:
  // The pixels of one row, by channels.
  Plane<std::byte> row_of(const Operand& operand, size_t group, size_t y) const {
    const View& view = *operand.view;
    const auto stride = [&](size_t dim) {
      return static_cast<ptrdiff_t>(view.strides[dim] * view.width());
    };
    return {operand.data + static_cast<ptrdiff_t>(group / groups_) * stride(0) +
                static_cast<ptrdiff_t>(group % groups_ * kernels_.lanes) * stride(1) +
                static_cast<ptrdiff_t>(y) * stride(2),
            stride(3), stride(1)};
  }

  struct SourceRow {
    const std::byte* data;
    size_t step;  // The elements from one pixel to the next.
  };

  // A row as the kernel needs it: where it lies if possible, and otherwise in the scratch.
  SourceRow fetch(const Frame& frame, size_t group, size_t channels, size_t y) const {
    const View& view = *frame.inputs[0].view;
    const Plane<std::byte> row = row_of(frame.inputs[0], group, y);
    const auto pixels = static_cast<size_t>(view.shape[3]);
    if (view.strides[1] != 1 || view.strides[3] <= 0 ||
        view.strides[3] > static_cast<int64_t>(kernels_.lanes)) {
      packer_.pack(pixels, channels, {row.data, row.row_stride, row.column_stride}, frame.scratch);
      return {frame.scratch, channels};
    }
    // Channels last: one run, with whatever lies between the pixels, such as an unused alpha.
    const auto step = static_cast<size_t>(view.strides[3]);
    const bool runs_into_next_row = static_cast<int64_t>(y) + 1 < view.shape[2] &&
                                    view.strides[2] == view.shape[3] * view.strides[3];
    if (runs_into_next_row && pixels > overrun() && !packer_.converts()) return {row.data, step};
    packer_.pack(1, (pixels - 1) * step + channels, {row.data, 0, row.column_stride},
                 frame.scratch);
    return {frame.scratch, step};
  }

  // The most pixels that the kernel reads past the end of a row.
  size_t overrun() const { return across_.width() + kBatch; }

  void resize_rows(const Frame& frame, size_t group, size_t top, size_t bottom) const {
    const Dims& shape = frame.outputs[0].view->shape;
    const size_t lanes = kernels_.lanes;
    const size_t channels =
        std::min(lanes, static_cast<size_t>(shape[1]) - group % groups_ * lanes);
    const auto width = static_cast<ptrdiff_t>(width_of(dtype_));
    const auto row_bytes = static_cast<size_t>(row_bytes_);

    // The scratch holds a source row, a ring of resized ones, their blend, and pointers to them.
    std::byte* const ring = frame.scratch + source_bytes_;
    std::byte* const blend = ring + down_.width() * row_bytes;
    auto* const rows = reinterpret_cast<const std::byte**>(blend + row_bytes);
    const auto slot = [&](size_t y) { return ring + y % down_.width() * row_bytes; };

    size_t next = 0;
    for (size_t y = top; y < std::min(bottom, static_cast<size_t>(shape[2])); ++y) {
      const kernels::Taps taps = down_.taps(y);
      const size_t start = taps.windows->start;
      for (next = std::max(next, start); next < start + taps.windows->count; ++next) {
        const SourceRow row = fetch(frame, group, channels, next);
        kernels_.across(across_.size(), across_.taps(0), row.data, row.step, slot(next));
      }
      for (size_t i = 0; i < taps.width; ++i) rows[i] = slot(start + i);
      // A lone tap has weight 1.
      const bool blends = taps.windows->count > 1;
      if (blends) kernels_.down(across_.size() * lanes, taps, rows, blend);
      scatter_(static_cast<size_t>(shape[3]), channels,
               {blends ? blend : rows[0], static_cast<ptrdiff_t>(lanes) * width, width},
               row_of(frame.outputs[0], group, y));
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
  int64_t source_bytes_;
  int64_t row_bytes_;
  int64_t scratch_bytes_;
};

}  // namespace

View resize_planes(Builder& builder, const View& images, const Stretch& height,
                   const Stretch& width, const Sampling& sampling) {
  const View result = builder.temporary(compute_type_of(images.dtype),
                                        {images.shape[0], images.shape[1], height.to, width.to});
  if (result.empty()) return result;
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

}  // namespace oplane
