// Transforms down the columns of a tensor without transposing it: neighbouring columns are the
// lanes.
#include "ops/signal/columns.h"

#include <cstring>

#include "kernels/layout/copy.h"
#include "kernels/signal/fourier.h"
#include "ops/layout/cut.h"

namespace oplane::fourier {
namespace {

// Two cache lines of each row.
constexpr int64_t kStripBytes = 128;
// A strip of longer columns leaves the cache, and is too much for one task.
constexpr int64_t kLongestColumn = 4096;

// Input: row-major complex numbers, [slabs, length, columns]. A task is a strip of one slab.
class TransformColumns final : public Routine {
 public:
  TransformColumns(const Problem& problem, double scale, int64_t columns)
      : transform_(make_transform(problem, Engine::kAiCore)),
        stages_(kernels::spread_stages(problem.part)),
        lanes_(kernels::lane_stages(problem.part, Engine::kAiCore)),
        scale_(scale),
        cell_bytes_(lanes_.cell_bytes),
        width_(2 * width_of(problem.part)),
        length_(static_cast<size_t>(problem.length)),
        columns_(columns, kStripBytes / static_cast<int64_t>(width_)) {}

  const char* name() const override { return "fft"; }
  int64_t scratch_bytes() const override {
    return static_cast<int64_t>(length_ * (kStripBytes + 2 * cell_bytes_)) +
           transform_->scratch_bytes;
  }
  int64_t cost_per_element() const override { return 16; }
  size_t start(Frame& frame) const override {
    return static_cast<size_t>(frame.outputs[0].view->size()) / length_ / columns_.total *
           columns_.count;
  }

  void run(Frame& frame, size_t first, size_t last) const noexcept override {
    const CopyFunction copy = kernels::copy(width_, Engine::kAiCore);
    const auto width = static_cast<ptrdiff_t>(width_);
    const auto pitch = static_cast<ptrdiff_t>(columns_.total * width_);
    std::byte* const strip = frame.scratch;
    std::byte* const cells = strip + length_ * kStripBytes;
    std::byte* const bins = cells + length_ * cell_bytes_;
    for (size_t task = first; task < last; ++task) {
      size_t slab = task;
      const size_t column = columns_.take(slab);
      const size_t count = columns_.length_from(column);
      const size_t start = (slab * length_ * columns_.total + column) * width_;
      if (count * width_ % cell_bytes_ != 0) std::memset(strip, 0, length_ * kStripBytes);
      copy(length_, count, {frame.inputs[0].data + start, pitch, width},
           {strip, kStripBytes, width});
      for (size_t at = 0; at < count * width_; at += cell_bytes_) {
        stages_.spread(length_, strip + at, kStripBytes, cells);
        transform(cells, bins);
        stages_.collect(length_, bins, nullptr, strip + at, kStripBytes, width_);
      }
      copy(length_, count, {strip, kStripBytes, width},
           {frame.outputs[0].data + start, pitch, width});
    }
  }

 private:
  // Scaling comes last, so that small signals do not underflow, unless a sum overflows before it.
  void transform(std::byte* cells, std::byte* bins) const {
    const size_t parts = 2 * length_ * cell_bytes_ / width_;
    for (const bool is_scaled : {scale_ == 1, true}) {
      Turns all = Turns::all();
      transform_->run(cells, bins, bins + length_ * cell_bytes_, all);
      if (is_scaled || lanes_.rescale(parts, scale_, bins)) return;
      lanes_.rescale(parts, scale_, cells);
    }
  }

  std::unique_ptr<const Transform> transform_;
  const kernels::SpreadStages& stages_;
  const kernels::LaneStages& lanes_;
  double scale_;
  size_t cell_bytes_;
  size_t width_;
  size_t length_;
  Cut columns_;
};

}  // namespace

View transformed_along(Builder& b, const View& input, size_t dim, Kind kind, int64_t length,
                       double scale) {
  const size_t last = input.rank() - 1;
  const int64_t columns = input.shape.product(dim + 1);
  const bool is_complex = kind == Kind::kForward || kind == Kind::kInverse;
  const DType complex = complex_of(compute_type_of(at_least_float(input.dtype)));
  const Problem problem = {kind, length, real_of(complex), /*has_many_signals=*/true};
  if (!is_complex || length != input.shape[dim] || length > kLongestColumn || columns < 4 ||
      input.empty() || b.engine() != Engine::kAiCore || problem.spreads()) {
    return transformed(b, input.move_dim(dim, last), kind, length, scale).move_dim(last, dim);
  }
  return b.routine(std::make_unique<TransformColumns>(problem, scale, columns),
                   {.inputs = {b.contiguous(b.cast(input, complex))},
                    .outputs = {b.temporary(complex, input.shape)}});
}

}  // namespace oplane::fourier
