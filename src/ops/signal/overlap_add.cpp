#include "ops/signal/overlap_add.h"

#include <algorithm>
#include <cstring>

#include "kernels/signal/fourier.h"

namespace oplane::fourier {
namespace {

constexpr int64_t kSamplesPerTask = 1 << 13;

// Feed: the frames. A task makes one stretch of one signal from the frames that reach into it.
class OverlapAdd final : public Routine {
 public:
  OverlapAdd(const View& frames, const Overlap& overlap, Engine engine)
      : stages_(kernels::lane_stages(real_of(frames.dtype), engine)),
        overlap_(overlap),
        count_(frames.shape[frames.rank() - 2]),
        frame_length_(frames.shape.back()),
        stretches_(divide_up(overlap.length, kSamplesPerTask)),
        width_(width_of(frames.dtype)),
        parts_(width_ / width_of(real_of(frames.dtype))) {}

  const char* name() const override { return "overlapAdd"; }

  size_t start(Frame& frame) const override {
    const int64_t signals = frame.outputs[0].view->size() / overlap_.length;
    return static_cast<size_t>(signals * stretches_);
  }

  void run(Frame& frame, size_t first, size_t last) const noexcept override {
    const int64_t hop = overlap_.hop;
    for (auto task = static_cast<int64_t>(first); task < static_cast<int64_t>(last); ++task) {
      const int64_t signal = task / stretches_;
      const int64_t begin = overlap_.skipped + task % stretches_ * kSamplesPerTask;
      const int64_t end = std::min(begin + kSamplesPerTask, overlap_.skipped + overlap_.length);
      const auto sample = [&](int64_t position) {
        return frame.outputs[0].data +
               static_cast<size_t>(signal * overlap_.length + position - overlap_.skipped) * width_;
      };
      std::memset(sample(begin), 0, static_cast<size_t>(end - begin) * width_);
      const int64_t earliest = begin < frame_length_ ? 0 : (begin - frame_length_) / hop + 1;
      for (int64_t i = earliest; i < count_ && i * hop < end; ++i) {
        const int64_t from = std::max(begin, i * hop);
        add(frame, static_cast<size_t>((signal * count_ + i) * frame_length_ + from - i * hop),
            static_cast<size_t>(std::min(end, i * hop + frame_length_) - from), sample(from));
      }
    }
  }

 private:
  void add(Frame& frame, size_t start, size_t count, std::byte* to) const {
    for (size_t done = 0; done < count;) {
      const size_t piece = std::min(frame.read_limit, count - done);
      stages_.accumulate(piece * parts_, frame.read(start + done, piece)[0], to + done * width_);
      done += piece;
    }
  }

  const kernels::LaneStages& stages_;
  Overlap overlap_;
  int64_t count_;
  int64_t frame_length_;
  int64_t stretches_;
  size_t width_;
  size_t parts_;
};

}  // namespace

View overlap_add(Builder& b, const View& frames, const Overlap& overlap) {
  Dims shape = frames.shape;
  shape.erase(shape.size() - 1);
  shape.back() = overlap.length;
  return b.routine(std::unique_ptr<const Routine>(new OverlapAdd(frames, overlap, b.engine())),
                   {.feeds = {frames}, .outputs = {b.temporary(frames.dtype, shape)}});
}

}  // namespace oplane::fourier
