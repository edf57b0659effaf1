// Convolution, recursive filters and resampling along the last dimension.
#include <bit>
#include <cmath>
#include <numbers>
#include <numeric>

#include "kernels/linalg/matmul.h"
#include "kernels/primitives.h"
#include "kernels/signal/feedback.h"
#include "ops/elementwise/special.h"
#include "ops/layout/concatenation.h"
#include "ops/layout/cut.h"
#include "ops/nn/convolver.h"
#include "ops/signal/lowerings.h"
#include "ops/signal/rows.h"
#include "ops/signal/windows.h"

namespace oplane::ops {
namespace {

using namespace kernels;

constexpr DType kWide = DType::kFloat64;

// Input: rows of coefficients, which the signals take in turn. Output: the signals, updated. A
// chain is one signal.
class Feedback final : public Routine {
 public:
  Feedback(int64_t length, int64_t order) : samples_(length, (1 << 18) / order) {}

  const char* name() const override { return "feedback"; }
  int64_t cost_per_element() const override { return 8; }
  size_t chain_length(const Frame& /*frame*/) const override { return samples_.count; }
  size_t start(Frame& frame) const override {
    return static_cast<size_t>(frame.outputs[0].view->size()) / samples_.total * samples_.count;
  }

  void run(Frame& frame, size_t first, size_t last) const noexcept override {
    const BoundView& filters = frame.inputs[0];
    const auto count = static_cast<size_t>(filters.view->shape[1]);
    for (size_t task = first; task < last; ++task) {
      size_t signal = task;
      const size_t start = samples_.take(signal);
      feed_back(frame.outputs[0].as<double>() + signal * samples_.total, start,
                start + samples_.length_from(start),
                filters.as<double>() + signal % static_cast<size_t>(filters.view->shape[0]) * count,
                count);
    }
  }

 private:
  Cut samples_;
};

// Inputs: row-major padded signals, and a filter for each phase. Output: [signals, frames, phases].
// A frame starts `stride` samples after the one before, and its phases are spread over those.
class Polyphase final : public Routine {
 public:
  Polyphase(const View& filters, int64_t stride, int64_t frames, Engine engine)
      : dots_(matmul(filters.dtype, MatmulMethod::kDots, engine)),
        stride_(stride),
        frames_(frames, std::max<int64_t>((1 << 18) / filters.size(), 6)) {}

  const char* name() const override { return "polyphase"; }
  int64_t cost_per_element() const override { return 8; }
  size_t start(Frame& frame) const override {
    return static_cast<size_t>(frame.inputs[0].view->shape[0]) * frames_.count;
  }

  void run(Frame& frame, size_t first, size_t last) const noexcept override {
    const View& filters = *frame.inputs[1].view;
    const int64_t phases = filters.shape[0];
    const int64_t taps = filters.shape[1];
    const auto bytes = [&](int64_t elements) {
      return static_cast<ptrdiff_t>(elements * filters.width());
    };
    for (size_t task = first; task < last; ++task) {
      size_t signal = task;
      const size_t top = frames_.take(signal);
      const int64_t start = static_cast<int64_t>(signal) * frame.inputs[0].view->shape[1] +
                            static_cast<int64_t>(top) * stride_;
      const auto done = static_cast<int64_t>(signal * frames_.total + top) * phases;
      for (int64_t phase = 0; phase < phases; ++phase) {
        for (int64_t tap = 0; tap < taps; tap += kDepth) {
          dots_({.rows = frames_.length_from(top),
                 .columns = 1,
                 .depth = static_cast<size_t>(std::min(taps - tap, kDepth)),
                 .a = {frame.inputs[0].data + bytes(start + phase * stride_ / phases + tap),
                       bytes(stride_), bytes(1)},
                 .b = {frame.inputs[1].data + bytes(phase * taps + tap), bytes(1), 0},
                 .c = frame.outputs[0].data + bytes(done + phase),
                 .c_stride = bytes(phases),
                 .accumulates = tap > 0});
        }
      }
    }
  }

 private:
  // The most terms that are summed one after another.
  static constexpr auto kDepth = static_cast<int64_t>(kDeepestTile);

  MatmulFunction dots_;
  int64_t stride_;
  Cut frames_;
};

// `count` results from `first` on of the full convolution of rows. The other dimensions broadcast.
Value convolved(const Value& x, const Value& y, int64_t first, int64_t count) {
  if (y.shape.back() > x.shape.back()) return convolved(y, x, first, count);
  const int64_t taps = y.shape.back();
  Dims shape =
      broadcast_shapes(x.narrow(x.rank() - 1, 0, 1).shape, y.narrow(y.rank() - 1, 0, 1).shape);
  const int64_t rows = shape.product();
  const auto as_rows = [&](const Value& each) {
    shape.back() = each.shape.back();
    return x.with(each.expand(shape)).reshaped({rows, 1, shape.back()});
  };
  // The convolver pads, but does not crop.
  const int64_t start = std::max<int64_t>(first - taps + 1, 0);
  const int64_t size = std::min(first + count, x.shape.back()) - start;
  const View signals = as_rows(x).transpose(0, 1).narrow(2, start, size);
  const View filters = as_rows(y).flip(2);
  const Axis axis = {
      .size = size, .windows = count, .taps = taps, .before = start + taps - 1 - first};
  shape.back() = count;
  return x.with(convolve(x.builder(), signals, filters, rows, {{{}, {}, axis}})).reshaped(shape);
}

// The operands of convolve and fftconvolve, and the part of the full result that `mode` keeps.
struct Pair {
  Pair(Builder& b, const Arguments& args)
      : dtype(promote(b, args.operands())),
        x(operand(b, args, "x", dtype)),
        y(operand(b, args, "y", dtype)) {
    const auto batch = [](const View& each) { return each.select(each.rank() - 1, 0).shape; };
    if (x.rank() == 0 || y.rank() == 0 || x.shape.back() == 0 || y.shape.back() == 0 ||
        !can_broadcast(batch(x), batch(y))) {
      refuse_shapes(args, "x", "y",
                    "signals that are not empty, and other dimensions that broadcast");
    }
    full = x.shape.back() + y.shape.back() - 1;
    const std::array lengths = {full, std::abs(x.shape.back() - y.shape.back()) + 1,
                                x.shape.back()};
    count = lengths[args.choice("mode")];
    first = (full - count) / 2;
  }

  DType dtype;
  Value x;
  Value y;
  int64_t full;
  int64_t first;
  int64_t count;
};

}  // namespace

Results lower_convolve(Builder& b, const Arguments& args) {
  const Pair pair(b, args);
  return result_in(pair.dtype, convolved(pair.x, pair.y, pair.first, pair.count));
}

Results fftconvolve(Builder& b, const Arguments& args) {
  using fourier::Kind;
  const Pair pair(b, args);
  // 4, 5, 6 or 8 times a power of two, all of which are quick.
  const int64_t unit = std::max<int64_t>(
      static_cast<int64_t>(std::bit_floor(static_cast<uint64_t>(pair.full))) / 4, 2);
  const int64_t units = divide_up(pair.full, unit);
  const int64_t length = unit * (units == 7 ? 8 : units);
  const auto bins = [&](const Value& x) {
    return x.with(fourier::transformed(b, x, Kind::kForwardReal, length, 1));
  };
  const View whole = fourier::transformed(b, bins(pair.x) * bins(pair.y), Kind::kInverseReal,
                                          length, 1 / static_cast<double>(length));
  return {b.cast(whole.narrow(whole.rank() - 1, pair.first, pair.count), pair.dtype)};
}

Results lfilter(Builder& b, const Arguments& args) {
  const DType dtype = promote(b, {args.operand("waveform")});
  Value x = Value(b, of_rank(args, 1, "waveform")).to(kWide);
  const auto coefficients = [&](const char* name) {
    require_dtype(args.operand(name), kReals);
    return x.with(of_rank(args, 1, name, 2)).to(kWide);
  };
  const Value poles = coefficients("aCoeffs");
  const Value zeros = coefficients("bCoeffs");
  if (poles.shape != zeros.shape || poles.empty()) {
    refuse_shapes(args, "aCoeffs", "bCoeffs", "one shape, which is not empty");
  }
  if (poles.rank() == 2 && !args.flag("batching")) {
    x = x.with(x.unsqueeze(x.rank() - 1));
  } else if (poles.rank() == 2 && (x.rank() < 2 || x.shape[x.rank() - 2] != poles.shape[0])) {
    refuse_shapes(args, "waveform", "aCoeffs",
                  "a signal for each filter, or 'batching' to be false");
  }
  const int64_t length = x.shape.back();
  const int64_t order = poles.shape.back();
  const View leading = poles.narrow(poles.rank() - 1, 0, 1);
  if (length == 0) return result_in(dtype, x * leading);
  const View feedback = b.contiguous(raised_to(poles / leading, 2));
  const View signals = b.clone(convolved(x, zeros / leading, 0, length));
  b.use_ai_cpu("each element waits for its neighbour");
  const Value result(
      b, b.routine(std::make_unique<Feedback>(length, order),
                   {.inputs = {feedback}, .outputs = {signals}, .updates_outputs = true}));
  return result_in(dtype, args.flag("clamp") ? result.clamped(-1, 1) : result);
}

// Each result is a windowed sinc's worth of the samples around its place.
Results resample(Builder& b, const Arguments& args) {
  constexpr double kUsualBeta = 14.769656459379492;
  const DType dtype = promote(b, args.operands());
  const Value x = Value(b, of_rank(args, 1, "waveform")).widened();
  const int64_t rates[] = {args.integer("origFreq", 1, INT32_MAX),
                           args.integer("newFreq", 1, INT32_MAX)};
  const auto zeros = static_cast<double>(args.integer("lowpassFilterWidth", 1, 1 << 16));
  const double rolloff = args.real("rolloff");
  if (!(rolloff >= 0.001 && rolloff <= 1000))
    fail(Status::kInvalidArgument, "'rolloff' is {}; expected 0.001 to 1000", rolloff);
  const int64_t stride = rates[0] / std::gcd(rates[0], rates[1]);
  const int64_t period = rates[1] / std::gcd(rates[0], rates[1]);
  if (stride == period) return {args.tensor("waveform")};
  const size_t last = x.rank() - 1;
  Dims shape = x.shape;
  shape.back() = divide_up(x.shape.back() * period, stride);
  check_shape(shape);
  if (x.empty()) return {b.temporary(dtype, shape)};

  const double cutoff =
      rolloff * std::min(static_cast<double>(period) / static_cast<double>(stride), 1.0);
  const auto reach = static_cast<int64_t>(std::ceil(zeros / cutoff));
  const Value places = Value::positions(b, period).to(kWide) * static_cast<double>(stride);
  const Value offsets =
      (places.map(kRemainder, static_cast<double>(period)) / static_cast<double>(period))
          .trailed(1);
  const Value taps = Value::positions(b, round_up<int64_t>(2 * reach + 1, 8)).to(kWide) -
                     static_cast<double>(reach);
  const Value times = ((taps - offsets) * cutoff).clamped(-zeros, zeros);
  const Value cosine = (times * (std::numbers::pi / 2 / zeros)).map(kCos);
  const Value window = args.choice("resamplingMethod") == 0
                           ? cosine * cosine
                           : kaiser(1 - times * times / (zeros * zeros),
                                    args.has("beta") ? args.real("beta") : kUsualBeta);
  const View filters = b.contiguous((sinc_of(times) * window * cutoff).to(x.dtype));

  const int64_t signals = x.shape.product(0, last);
  const int64_t frames = divide_up(shape.back(), period);
  const View room =
      padded(b, x.reshaped({signals, x.shape.back()}), 1, reach,
             frames * stride + taps.size() - reach - x.shape.back(), PadMode::kConstant);
  const View sums = b.routine(std::make_unique<Polyphase>(filters, stride, frames, b.engine()),
                              {.inputs = {b.contiguous(room), filters},
                               .outputs = {b.temporary(x.dtype, {signals, frames * period})}});
  return result_in(dtype, x.with(sums.narrow(1, 0, shape.back())).reshaped(shape));
}

}  // namespace oplane::ops
