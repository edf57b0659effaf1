#include "ops/fourier/rows.h"

#include <algorithm>
#include <cstring>

#include "kernels/copy.h"
#include "kernels/elementwise/arithmetic.h"
#include "kernels/fourier.h"
#include "ops/complex_parts.h"

namespace oplane::fourier {
namespace {

constexpr int64_t kPointsPerTask = 1 << 14;
// A longer row is read in runs that the processor foresees.
constexpr size_t kLongestWarmedRow = 40 << 10;

int64_t input_length(Kind kind, int64_t length) {
  return kind == Kind::kInverseReal ? length / 2 + 1 : length;
}

// Stream: the rows. They go through the transform in groups of one for each lane.
class TransformRows final : public Routine {
 public:
  TransformRows(const Problem& problem, const View& input, const View& output, Engine engine)
      : transform_(make_transform(problem, engine)),
        copy_(kernels::copy(width_of(problem.part), engine)),
        lanes_(problem.spreads() ? 1 : kernels::lane_stages(problem.part, engine).lanes),
        part_width_(width_of(problem.part)),
        input_width_(width_of(input.dtype)),
        rows_(static_cast<size_t>(output.size() / output.shape.back())),
        given_(static_cast<size_t>(input.shape.back())),
        needed_(static_cast<size_t>(input_length(problem.kind, problem.length))),
        output_row_bytes_(static_cast<size_t>(output.shape.back() * output.width())),
        rows_per_task_(
            round_up(static_cast<size_t>(divide_up(kPointsPerTask, problem.length)), lanes_)),
        // A group of rows, as input or as output, has at most this size.
        group_bytes_(round_up<int64_t>(
            static_cast<int64_t>(lanes_) *
                std::max(input.width() * input_length(problem.kind, problem.length),
                         output.width() * output.shape.back()),
            64)) {}

  int64_t scratch_bytes() const override { return own_bytes() + transform_->scratch_bytes; }
  int64_t cost_per_element() const override { return 16; }
  size_t start(Frame& /*frame*/) const override { return divide_up(rows_, rows_per_task_); }

  void run(Frame& frame, size_t first, size_t last) const noexcept override {
    std::byte* const scratch = frame.scratch + own_bytes();
    const size_t row_bytes = needed_ * input_width_;
    const size_t end = std::min(last * rows_per_task_, rows_);
    for (size_t row = first * rows_per_task_; row < end; row += lanes_) {
      const size_t count = std::min(lanes_, end - row);
      const std::byte* const rows = fetch(frame, row, count);
      std::byte* const results = frame.outputs[0].data + row * output_row_bytes_;
      if (lanes_ == 1) {
        if (rows_ > rows_per_task_ && output_row_bytes_ <= kLongestWarmedRow) {
          kernels::warm(rows, row_bytes);
          kernels::warm(results, output_row_bytes_);
        }
        transform_->run(rows, results, scratch);
        continue;
      }
      // The fetched rows are done with once they are in lanes, so the transform reuses their place.
      std::byte* const cells = frame.scratch + group_bytes_;
      const auto width = static_cast<ptrdiff_t>(part_width_);
      const ptrdiff_t vector = width * static_cast<ptrdiff_t>(lanes_);
      if (count < lanes_) std::memset(cells, 0, lanes_ * row_bytes);
      copy_(count, row_bytes / part_width_, {rows, static_cast<ptrdiff_t>(row_bytes), width},
            {cells, width, vector});
      transform_->run(cells, frame.scratch, scratch);
      copy_(count, output_row_bytes_ / part_width_, {frame.scratch, width, vector},
            {results, static_cast<ptrdiff_t>(output_row_bytes_), width});
    }
  }

 private:
  int64_t own_bytes() const { return lanes_ == 1 ? group_bytes_ : 2 * group_bytes_; }

  // Dense rows of the needed length: where the stream has them, or else at the start of scratch.
  const std::byte* fetch(Frame& frame, size_t first, size_t count) const {
    if (given_ != needed_ || count * given_ > frame.read_limit) return gather(frame, first, count);
    return frame.read(first * given_, count * given_)[0];
  }

  const std::byte* gather(Frame& frame, size_t first, size_t count) const {
    for (size_t i = 0; i < count; ++i) {
      std::byte* const row = frame.scratch + i * needed_ * input_width_;
      for (size_t done = 0; done < given_;) {
        const size_t piece = std::min(frame.read_limit, given_ - done);
        std::memcpy(row + done * input_width_, frame.read((first + i) * given_ + done, piece)[0],
                    piece * input_width_);
        done += piece;
      }
      std::memset(row + given_ * input_width_, 0, (needed_ - given_) * input_width_);
    }
    return frame.scratch;
  }

  std::unique_ptr<const Transform> transform_;
  CopyFunction copy_;
  size_t lanes_;
  size_t part_width_;
  size_t input_width_;
  size_t rows_;
  // Elements in a row of the stream, and in one that the transform takes.
  size_t given_;
  size_t needed_;
  size_t output_row_bytes_;
  size_t rows_per_task_;
  int64_t group_bytes_;
};

// The real part of a complex inverse, in which each bin also stands for its missing conjugate.
View odd_inverse_real(Builder& b, const View& bins, int64_t length, double scale) {
  const size_t last = bins.rank() - 1;
  const View weighted = b.temporary(bins.dtype, bins.shape);
  if (!bins.empty()) {
    const int64_t others = bins.shape[last] - 1;
    const View other_bins = bins.narrow(last, 1, others);
    b.copy_into(weighted.narrow(last, 0, 1), real_part(bins.narrow(last, 0, 1)));
    b.copy_into(weighted.narrow(last, 1, others), b.map(kernels::kAdd, {other_bins, other_bins}));
  }
  return real_part(transformed(b, weighted, Kind::kInverse, length, scale));
}

}  // namespace

View transformed(Builder& b, const View& input, Kind kind, int64_t length, double scale) {
  const size_t last = input.rank() - 1;
  const DType complex = complex_of(compute_type_of(input.dtype));
  const DType part = real_of(complex);
  View rows = input.narrow(last, 0, std::min(input.shape[last], input_length(kind, length)));
  if (scale != 1 && (kind == Kind::kForward || kind == Kind::kForwardReal)) {
    rows = b.map(kernels::kMul, kComplexes.contains(rows.dtype) ? complex : part, {rows, scale});
  }
  if (kind == Kind::kForwardReal && length % 2 == 1) {
    return transformed(b, rows, Kind::kForward, length, 1).narrow(last, 0, length / 2 + 1);
  }
  rows = b.cast(rows, kind == Kind::kForwardReal ? part : complex);
  if (kind == Kind::kInverseReal && length % 2 == 1) {
    return odd_inverse_real(b, rows, length, scale);
  }

  Dims shape = rows.shape;
  shape[last] = kind == Kind::kForwardReal ? length / 2 + 1 : length;
  const View output = b.temporary(kind == Kind::kInverseReal ? part : complex, shape);
  if (output.empty()) return output;
  const Problem problem = {kind, length, part, scale};
  if (output.size() == shape[last] && !problem.spreads()) {
    b.use_ai_cpu("one signal of this length does not fill a vector");
  }
  return b.routine(
      std::unique_ptr<const Routine>(new TransformRows(problem, rows, output, b.engine())),
      {.streams = {rows}, .outputs = {output}});
}

DType result_dtype(DType dtype, bool is_complex) {
  return is_complex ? complex_of(dtype) : real_of(complex_of(dtype));
}

}  // namespace oplane::fourier
