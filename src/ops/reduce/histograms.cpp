#include <algorithm>
#include <cfloat>
#include <cmath>
#include <cstring>

#include "kernels/reduce/tally.h"
#include "ops/reduce/lowerings.h"
#include "ops/reduce/reduce.h"

namespace oplane::ops {
namespace {

constexpr int64_t kMostBins = kMaxElements - 1;

// Inputs: the float64 ends of the values' range. Each chain has totals of its own.
class Tally final : public Routine {
 public:
  // The feed is float64 values. With `least_length` it is the uint32 bins themselves, beside any
  // float64 weights, and the result is late.
  Tally(int64_t elements, int64_t bins, bool is_weighted, std::optional<int64_t> least_length)
      : chains_(std::clamp<int64_t>(elements / std::max<int64_t>(1 << 16, 4 * bins), 1, 256)),
        chain_length_(static_cast<size_t>(elements / chains_ / kTaskElements + 1)),
        bins_(bins),
        is_weighted_(is_weighted),
        least_length_(least_length) {}

  const char* name() const override { return "tally"; }
  int64_t shared_bytes() const override {
    return chains_ * bins_ * static_cast<int64_t>(total_bytes());
  }
  int64_t cost_per_element() const override { return 2; }

  size_t chain_length(const Frame& /*frame*/) const override { return chain_length_; }

  size_t start(Frame& frame) const override {
    const auto [lowest, highest] = range(frame);
    if (!std::isfinite(lowest) || !std::isfinite(highest)) {
      fail(Status::kInvalidArgument, "the range is [{}, {}]; expected a finite 'min' and 'max'",
           Scalar(lowest).to_string(), Scalar(highest).to_string());
    }
    if (least_length_ && (lowest < 0 || highest >= static_cast<double>(bins_))) {
      fail(Status::kIndexOutOfRange, "'input' has {}; expected at least 0 and below 'capacity', {}",
           Scalar(lowest < 0 ? lowest : highest).to_string(), bins_);
    }
    return tasks();
  }

  void run(Frame& frame, size_t first, size_t last) const noexcept override {
    const size_t bins = length(frame);
    const auto start_of = [&](size_t task) {
      return static_cast<size_t>(uint64_t{frame.feed_size} * task / tasks());
    };
    for (size_t task = first; task < last; ++task) {
      std::byte* const totals = frame.shared + task / chain_length_ * bins * total_bytes();
      if (task % chain_length_ == 0) std::memset(totals, 0, bins * total_bytes());
      for (size_t next = start_of(task), end = start_of(task + 1); next < end;) {
        const size_t count = std::min(frame.read_limit, end - next);
        add(frame, frame.read(next, count), count, totals);
        next += count;
      }
    }
  }

  void finish(Frame& frame) const noexcept override {
    const size_t bins = length(frame);
    auto* const out = frame.outputs[0].as<double>();
    const size_t end = static_cast<size_t>(chains_) * bins;
    for (size_t bin = 0; bin < bins; ++bin) {
      WeightedTotal sum = {};
      for (size_t i = bin; i < end; i += bins) {
        if (is_weighted_) {
          sum.add(reinterpret_cast<const WeightedTotal*>(frame.shared)[i].value());
        } else {
          sum.total += reinterpret_cast<const double*>(frame.shared)[i];
        }
      }
      out[bin] = is_weighted_ ? sum.value() : sum.total;
    }
    if (is_weighted_) mend_overflows(frame, std::span(out, bins));
    if (least_length_) frame.set_length(bins);
  }

 private:
  using WeightedTotal = kernels::WeightedTotal;

  static constexpr int64_t kTaskElements = 1 << 18;

  // A total may have overflowed only on the way, so it is found again from smaller weights.
  static void mend_overflows(Frame& frame, std::span<double> out) {
    constexpr double kShrink = 0x1p-34;
    if (std::ranges::all_of(out, [](double total) { return std::isfinite(total); })) return;
    auto* const totals = reinterpret_cast<WeightedTotal*>(frame.shared);
    std::fill_n(totals, out.size(), WeightedTotal{});
    for (size_t next = 0, count = 0; next < frame.feed_size; next += count) {
      count = std::min(frame.read_limit, frame.feed_size - next);
      const std::byte* const* feeds = frame.read(next, count);
      const auto* const bins = reinterpret_cast<const uint32_t*>(feeds[0]);
      const auto* const weights = reinterpret_cast<const double*>(feeds[1]);
      for (size_t i = 0; i < count; ++i) totals[bins[i]].add(weights[i] * kShrink);
    }
    for (size_t bin = 0; bin < out.size(); ++bin) {
      if (!std::isfinite(out[bin])) out[bin] = totals[bin].value() / kShrink;
    }
  }

  size_t total_bytes() const { return is_weighted_ ? sizeof(WeightedTotal) : sizeof(double); }

  void add(const Frame& frame, const std::byte* const* feeds, size_t n, std::byte* totals) const {
    const auto* const bins = reinterpret_cast<const uint32_t*>(feeds[0]);
    auto* const counts = reinterpret_cast<double*>(totals);
    if (!least_length_) {
      const auto [low, high] = range(frame);
      kernels::tally_between(n, reinterpret_cast<const double*>(feeds[0]), low, high, length(frame),
                             counts);
    } else if (is_weighted_) {
      kernels::tally(n, bins, reinterpret_cast<const double*>(feeds[1]),
                     reinterpret_cast<WeightedTotal*>(totals));
    } else {
      kernels::tally(n, bins, counts);
    }
  }

  size_t tasks() const { return static_cast<size_t>(chains_) * chain_length_; }

  static std::pair<double, double> range(const Frame& frame) {
    return {*frame.inputs[0].as<double>(), *frame.inputs[1].as<double>()};
  }

  size_t length(const Frame& frame) const {
    if (!least_length_) return static_cast<size_t>(bins_);
    const auto used = frame.feed_size == 0 ? 0 : static_cast<int64_t>(range(frame).second) + 1;
    return static_cast<size_t>(std::max(used, *least_length_));
  }

  int64_t chains_;
  size_t chain_length_;
  int64_t bins_;
  bool is_weighted_;
  std::optional<int64_t> least_length_;
};

// As a rank-0 float64, which is 0 for no values.
View extreme(Builder& b, const kernels::ReduceKernels& kernels, const View& values) {
  const Dims all = Dims::ascending(values.rank());
  const View found = reduce(b, {.kernels = kernels, .of_nothing = 0}, values, all)[0];
  return b.cast(without_dims(found, all), DType::kFloat64);
}

}  // namespace

Results histc(Builder& b, const Arguments& args) {
  const View x = b.widen(args.input());
  const int64_t bins = args.integer("bins", 1, kMostBins);
  if (args.real("min") > args.real("max")) {
    fail(Status::kInvalidArgument, "'min' is {}; expected at most 'max', {}",
         args.scalar("min").to_string(), args.scalar("max").to_string());
  }
  constexpr DType kWide = DType::kFloat64;
  double min = args.real("min");
  double max = args.real("max");
  const bool is_given = min != max;
  // The ends are rounded as the values were, so that a `max` of 0.1 includes float32's 0.1.
  if (x.dtype == DType::kFloat32 && std::max(-min, max) <= FLT_MAX &&
      static_cast<float>(min) < static_cast<float>(max)) {
    min = static_cast<float>(min);
    max = static_cast<float>(max);
  }
  const View low = is_given ? b.constant(min, kWide) : extreme(b, kernels::kLeast, x);
  const View high = is_given ? b.constant(max, kWide) : extreme(b, kernels::kGreatest, x);
  const View totals = b.routine(std::make_unique<Tally>(x.size(), bins, false, std::nullopt),
                                {.feeds = {b.cast(x, kWide)},
                                 .inputs = {low, high},
                                 .outputs = {b.temporary(kWide, {bins})}});
  return {b.cast(totals, widened_for_out(args, args.input().dtype))};
}

Results bincount(Builder& b, const Arguments& args) {
  const View x = args.input();
  if (x.rank() != 1) {
    fail(Status::kShapeMismatch, "'input' has shape {}; expected one dimension", x.shape);
  }
  const int64_t least = args.integer("minlength", 0, kMostBins);
  const int64_t ample = x.width() == 1 ? 256 : std::max<int64_t>(1 << 16, x.size());
  const int64_t capacity =
      args.has("capacity") ? args.integer("capacity", least, kMostBins) : std::max(least, ample);

  std::vector<View> feeds = {b.cast(x, DType::kUInt32)};
  DType dtype = DType::kInt64;
  if (args.has("weights")) {
    const View weights = args.tensor("weights", kReals);
    if (weights.shape != x.shape) {
      fail(Status::kShapeMismatch, "'weights' has shape {}; expected {}", weights.shape, x.shape);
    }
    feeds.push_back(b.cast(weights, DType::kFloat64));
    dtype = weights.dtype == DType::kFloat32 ? DType::kFloat32 : DType::kFloat64;
  }
  const View totals =
      b.routine(std::make_unique<Tally>(x.size(), capacity, feeds.size() > 1, least),
                {.feeds = feeds,
                 .inputs = {extreme(b, kernels::kLeast, x), extreme(b, kernels::kGreatest, x)},
                 .outputs = {b.late_temporary(DType::kFloat64, {capacity})}});
  return {b.cast(totals, dtype)};
}

}  // namespace oplane::ops
