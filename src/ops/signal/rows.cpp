#include "ops/signal/rows.h"

#include <algorithm>
#include <cstring>

#include "kernels/layout/copy.h"
#include "kernels/primitives.h"
#include "kernels/signal/fourier.h"
#include "lowering/complex_parts.h"

namespace oplane::fourier {
namespace {

constexpr int64_t kPointsPerTask = 1 << 14;
// A longer row is read in runs that the processor foresees.
constexpr size_t kLongestWarmedRow = 40 << 10;

int64_t input_length(Kind kind, int64_t length) {
  return kind == Kind::kInverseReal ? length / 2 + 1 : length;
}

// Feed: the rows. They go through the transform in groups of one for each lane. A task is
// some groups or, if they are long, one stage of one.
class TransformRows final : public Routine {
 public:
  TransformRows(const Problem& problem, double scale, const View& input, const View& output,
                Engine engine)
      : transform_(make_transform(problem, engine)),
        copy_(kernels::copy(width_of(problem.part), engine)),
        stages_(kernels::lane_stages(problem.part, engine)),
        scale_(scale),
        lanes_(problem.spreads() ? 1 : stages_.lanes),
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
            64)),
        // Fetching and scaling are stages, and so are the copies into lanes and out of them.
        chain_length_(
            problem.length < kPointsPerTask ? 1 : transform_->stage_count + (lanes_ == 1 ? 2 : 4)),
        tasks_(divide_up(rows_, rows_per_task_) * chain_length_),
        warms_(rows_ > rows_per_task_ && output_row_bytes_ <= kLongestWarmedRow) {}

  const char* name() const override { return "fft"; }
  int64_t scratch_bytes() const override { return own_bytes() + transform_->scratch_bytes; }
  int64_t cost_per_element() const override { return 16; }
  size_t chain_length(const Frame& /*frame*/) const override { return chain_length_; }
  size_t start(Frame& /*frame*/) const override { return tasks_; }

  void run(Frame& frame, size_t first, size_t last) const noexcept override {
    if (chain_length_ == 1) {
      const size_t end = std::min(last * rows_per_task_, rows_);
      for (size_t row = first * rows_per_task_; row < end; row += lanes_) {
        run_group(frame, row, Turns::all());
      }
      return;
    }
    for (size_t task = first; task < last; ++task) {
      run_group(frame, task / chain_length_ * lanes_, {task % chain_length_, 1});
    }
  }

 private:
  [[gnu::always_inline]] int64_t own_bytes() const {
    return lanes_ == 1 ? group_bytes_ : 2 * group_bytes_;
  }

  [[gnu::always_inline]] void run_group(Frame& frame, size_t row, Turns turns) const {
    const size_t count = rows_ - row < lanes_ ? rows_ - row : lanes_;
    // Dense rows of the needed length: where the feed has them, or else at the start of scratch.
    const bool gathers = given_ != needed_ || count * given_ > frame.read_limit;
    if (turns.next() && gathers) gather(frame, row, count);
    const std::byte* const rows =
        gathers ? frame.scratch : frame.read(row * given_, count * given_)[0];
    std::byte* const results = frame.outputs[0].data + row * output_row_bytes_;
    transform(frame, count, rows, results, turns);
    if (scale_ != 1 && turns.next()) rescale(frame, row, count);
  }

  [[gnu::always_inline]] void transform(Frame& frame, size_t count, const std::byte* rows,
                                        std::byte* results, Turns& turns) const {
    if (lanes_ > 1) return run_in_lanes(frame, count, rows, results, turns);
    if (warms_) {
      kernels::warm(rows, needed_ * input_width_);
      kernels::warm(results, output_row_bytes_);
    }
    transform_->run(rows, results, frame.scratch + own_bytes(), turns);
  }

  // Scaling comes last, so that small signals do not underflow. A signal whose sums overflowed
  // before that is transformed again, shrunk by a power of two that exceeds any length.
  [[gnu::noinline]] void rescale(Frame& frame, size_t first, size_t count) const {
    constexpr double kHeadroom = 0x1p40;
    const size_t parts = output_row_bytes_ / part_width_;
    for (size_t row = first; row < first + count; ++row) {
      std::byte* const results = frame.outputs[0].data + row * output_row_bytes_;
      if (stages_.rescale(parts, scale_, results)) continue;
      gather(frame, row, 1);
      stages_.rescale(needed_ * input_width_ / part_width_, 1 / kHeadroom, frame.scratch);
      Turns all = Turns::all();
      transform(frame, 1, frame.scratch, results, all);
      stages_.rescale(parts, scale_ * kHeadroom, results);
    }
  }

  // The fetched rows are done with once they are in lanes, so the transform reuses their place.
  void run_in_lanes(Frame& frame, size_t count, const std::byte* rows, std::byte* results,
                    Turns& turns) const {
    std::byte* const cells = frame.scratch + group_bytes_;
    const size_t row_bytes = needed_ * input_width_;
    const auto width = static_cast<ptrdiff_t>(part_width_);
    const ptrdiff_t vector = width * static_cast<ptrdiff_t>(lanes_);
    if (turns.next()) {
      if (count < lanes_) std::memset(cells, 0, lanes_ * row_bytes);
      copy_(count, row_bytes / part_width_, {rows, static_cast<ptrdiff_t>(row_bytes), width},
            {cells, width, vector});
    }
    transform_->run(cells, frame.scratch, frame.scratch + own_bytes(), turns);
    if (turns.next()) {
      copy_(count, output_row_bytes_ / part_width_, {frame.scratch, width, vector},
            {results, static_cast<ptrdiff_t>(output_row_bytes_), width});
    }
  }

  void gather(Frame& frame, size_t first, size_t count) const {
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
  }

  std::unique_ptr<const Transform> transform_;
  CopyFunction copy_;
  const kernels::LaneStages& stages_;
  double scale_;
  size_t lanes_;
  size_t part_width_;
  size_t input_width_;
  size_t rows_;
  // Elements in a row of the feed, and in one that the transform takes.
  size_t given_;
  size_t needed_;
  size_t output_row_bytes_;
  size_t rows_per_task_;
  int64_t group_bytes_;
  size_t chain_length_;
  size_t tasks_;
  bool warms_;
};

// The real part of a complex inverse, in which each bin but the first also stands for its missing
// conjugate. Halving the first, rather than doubling the others, cannot overflow.
View odd_inverse_real(Builder& b, const View& bins, int64_t length, double scale) {
  const size_t last = bins.rank() - 1;
  const View weighted = b.temporary(bins.dtype, bins.shape);
  if (!bins.empty()) {
    const int64_t others = bins.shape[last] - 1;
    const View first = real_part(bins.narrow(last, 0, 1));
    b.copy_into(weighted.narrow(last, 0, 1), b.map(kernels::kMul, {first, 0.5}));
    b.copy_into(weighted.narrow(last, 1, others), bins.narrow(last, 1, others));
  }
  return real_part(transformed(b, weighted, Kind::kInverse, length, 2 * scale));
}

}  // namespace

View transformed(Builder& b, const View& input, Kind kind, int64_t length, double scale) {
  const size_t last = input.rank() - 1;
  const DType complex = complex_of(compute_type_of(at_least_float(input.dtype)));
  const DType part = real_of(complex);
  View rows = input.narrow(last, 0, std::min(input.shape[last], input_length(kind, length)));
  if (kind == Kind::kForwardReal && length % 2 == 1) {
    return transformed(b, rows, Kind::kForward, length, scale).narrow(last, 0, length / 2 + 1);
  }
  rows = b.cast(rows, kind == Kind::kForwardReal ? part : complex);
  if (kind == Kind::kInverseReal && length % 2 == 1) {
    return odd_inverse_real(b, rows, length, scale);
  }

  Dims shape = rows.shape;
  shape[last] = kind == Kind::kForwardReal ? length / 2 + 1 : length;
  const View output = b.temporary(kind == Kind::kInverseReal ? part : complex, shape);
  if (output.empty()) return output;
  const Problem problem = {kind, length, part};
  if (output.size() == shape[last] && !problem.spreads()) {
    b.use_ai_cpu("one signal of this length does not fill a vector");
  }
  return b.routine(
      std::unique_ptr<const Routine>(new TransformRows(problem, scale, rows, output, b.engine())),
      {.feeds = {rows}, .outputs = {output}});
}

DType result_dtype(DType dtype, bool is_complex) {
  const DType complex = complex_of(at_least_float(dtype));
  return is_complex ? complex : real_of(complex);
}

}  // namespace oplane::fourier
