// The short-time Fourier transform, its inverse and its usual window.
#include <algorithm>
#include <cmath>
#include <numbers>

#include "kernels/primitives.h"
#include "lowering/complex_parts.h"
#include "lowering/delivery.h"
#include "ops/layout/concatenation.h"
#include "ops/reduce/reduce.h"
#include "ops/signal/lowerings.h"
#include "ops/signal/overlap_add.h"
#include "ops/signal/rows.h"
#include "ops/signal/table.h"

namespace oplane::ops {
namespace {

using fourier::Kind;

// The options that stft and istft share.
struct Framing {
  int64_t length;
  int64_t hop;
  int64_t window_length;
  // Of `length` elements, with zeros around a shorter one.
  View window;
  // The common dtype of the input and the window.
  DType dtype;

  int64_t margin() const { return (length - window_length) / 2; }
};

Framing framing_of(Builder& b, const Arguments& args) {
  const View input = args.input();
  const int64_t length = args.integer("nFft", 1, kMaxElements);
  const int64_t hop =
      args.has("hopLength") ? args.integer("hopLength", 1, kMaxElements) : length / 4;
  if (hop == 0) {
    fail(Status::kInvalidArgument, "'nFft' is {}; expected at least 4, or the option 'hopLength'",
         length);
  }
  const int64_t window_length =
      args.has("winLength") ? args.integer("winLength", 1, length) : length;
  const View window =
      args.has("window") ? args.tensor("window") : b.full({window_length}, 1, real_of(input.dtype));
  if (window.shape != Dims{window_length}) {
    fail(Status::kShapeMismatch, "'window' has shape {}; expected [{}], which is 'winLength'",
         window.shape, window_length);
  }
  Framing framing = {length, hop, window_length, window, result_type({input, window})};
  if (window_length < length) {
    const int64_t margin = framing.margin();
    framing.window =
        padded(b, window, 0, margin, length - window_length - margin, PadMode::kConstant);
  }
  return framing;
}

void require_rank(const View& input, size_t unbatched, const char* layout) {
  if (input.rank() == unbatched || input.rank() == unbatched + 1) return;
  fail(Status::kShapeMismatch, "'input' has shape {}; expected [{}] or [batch, {}]", input.shape,
       layout, layout);
}

// The signal that is nearest to having these windowed frames, and 0 where no window reaches.
View unframed(Builder& b, const View& frames, const View& window, const fourier::Overlap& overlap) {
  using namespace kernels;
  // Frames are added in order, so that the error would grow with the number that overlap.
  constexpr int64_t kMostOverlapsInSingle = 32;
  const bool is_deep = window.size() / overlap.hop > kMostOverlapsInSingle;
  const DType dtype = is_deep ? promote_types(frames.dtype, DType::kFloat64) : frames.dtype;
  const View given = b.cast(window, dtype);
  // Relative to its peak, a window of any size can be squared.
  const View highest = amax(b, b.map(kAbs, {given}), {0});
  const View peak = b.map(kWhere, highest.dtype, {b.map(kEq, {highest, 0}), 1, highest});
  const View weights = b.map(kDiv, {given, peak});
  const Dims plane = {frames.shape[frames.rank() - 2], window.size()};
  const View envelope = overlap_add(b, b.map(kMul, {weights, weights}).expand(plane), overlap);
  const View total = overlap_add(b, b.map(kMul, {frames, weights}), overlap);
  // Under a weight below epsilon, a frame holds nothing but its transform's rounding errors.
  const double epsilon = real_of(frames.dtype) == DType::kFloat32 ? 0x1p-23 : 0x1p-52;
  const View is_missed = b.map(kLt, {b.map(kAbs, {envelope}), epsilon * epsilon});
  return b.map(kWhere, dtype, {is_missed, 0, b.map(kDiv, {total, b.map(kMul, {envelope, peak})})});
}

// sin^2(pi k / period) up to a quarter turn. Squaring doubles the sine's error, so for a float64
// result the series is summed in a wider type, which is slow in wasm.
double sine_squared(int64_t k, int64_t period, DType dtype) {
  if (dtype != DType::kFloat64) {
    const double sine = fourier::unit_root(k, 2 * period).im;
    return sine * sine;
  }
  const long double x = std::numbers::pi_v<long double> * k / period;
  long double ratio = 1;
  for (int n = 24; n > 0; n -= 2) ratio = 1 - ratio * x * x / (n * (n + 1));
  return static_cast<double>(x * ratio * x * ratio);
}

}  // namespace

Results stft(Builder& b, const Arguments& args) {
  View signal = args.input();
  require_rank(signal, 1, "samples");
  const Framing framing = framing_of(b, args);
  const size_t time = signal.rank() - 1;
  const bool is_complex = kComplexes.contains(framing.dtype);
  const bool onesided = args.has("onesided") ? args.flag("onesided") : !is_complex;
  if (onesided && is_complex) {
    fail(Status::kInvalidArgument,
         "'onesided' is true; expected false for a complex input or window");
  }
  if (args.flag("center")) {
    if (args.has("alignToWindow")) {
      fail(Status::kInvalidArgument,
           "'alignToWindow' is given; expected it only when 'center' is false");
    }
    const auto mode = static_cast<PadMode>(args.choice("padMode"));
    if (framing.length / 2 > widest_margin(mode, signal.shape[time])) {
      fail(Status::kShapeMismatch,
           "'input' has {} samples, too few to centre frames of {} with 'padMode' '{}'; expected "
           "more, or 'constant'",
           signal.shape[time], framing.length, args.text("padMode"));
    }
    signal = padded(b, signal, time, framing.length / 2, framing.length / 2, mode);
  }
  if (signal.shape[time] < framing.length) {
    fail(Status::kShapeMismatch, "'input' has {} samples; expected at least 'nFft', which is {}",
         signal.shape[time], framing.length);
  }
  if (args.has("alignToWindow") && args.flag("alignToWindow")) {
    const int64_t after = framing.length - framing.window_length - framing.margin();
    signal = padded(b, signal, time, framing.margin(), after, PadMode::kConstant);
  }

  View frames = signal.unfold(time, framing.length, framing.hop);
  if (args.has("window") || framing.window_length < framing.length) {
    frames = b.map(kernels::kMul, compute_type_of(framing.dtype), {frames, framing.window});
  }
  const double scale =
      args.flag("normalized") ? 1 / std::sqrt(static_cast<double>(framing.length)) : 1;
  const View spectra = fourier::transformed(
      b, frames, onesided ? Kind::kForwardReal : Kind::kForward, framing.length, scale);
  const View bins = spectra.transpose(time, time + 1);
  const bool gives_complex = args.flag("returnComplex");
  const DType dtype = delivered_dtype(args, fourier::result_dtype(framing.dtype, gives_complex));
  return {b.cast(gives_complex ? bins : as_pairs(bins), dtype)};
}

Results istft(Builder& b, const Arguments& args) {
  const View input = args.input();
  require_rank(input, 2, "bins, frames");
  const Framing framing = framing_of(b, args);
  const size_t time = input.rank() - 2;
  const int64_t bins = input.shape[time];
  const int64_t count = input.shape[time + 1];
  const bool onesided = args.has("onesided") ? args.flag("onesided") : bins != framing.length;
  const bool is_complex = args.flag("returnComplex");
  const int64_t expected_bins = onesided ? framing.length / 2 + 1 : framing.length;
  if (bins != expected_bins || count == 0) {
    fail(Status::kShapeMismatch, "'input' has {} bins and {} frames; expected {} bins and a frame",
         bins, count, expected_bins);
  }
  if (framing.hop > framing.window_length) {
    fail(Status::kInvalidArgument, "'hopLength' is {}; expected at most 'winLength', which is {}",
         framing.hop, framing.window_length);
  }
  if (is_complex && onesided) {
    fail(Status::kInvalidArgument, "'returnComplex' is true; expected false for a one-sided input");
  }
  if (!is_complex) require_dtype(args.has("window") ? args.operand("window") : Term(0), kReals);

  const auto length = static_cast<double>(framing.length);
  const double scale = 1 / (args.flag("normalized") ? std::sqrt(length) : length);
  const DType wide = compute_type_of(framing.dtype);
  const View spectra = b.cast(input.transpose(time, time + 1), wide);
  const View frames = fourier::transformed(
      b, spectra, is_complex ? Kind::kInverse : Kind::kInverseReal, framing.length, scale);

  const int64_t skipped = args.flag("center") ? framing.length / 2 : 0;
  const int64_t covered = framing.length + framing.hop * (count - 1) - skipped;
  const int64_t wanted = args.has("length") ? args.integer("length", 0) : covered - skipped;
  const fourier::Overlap overlap = {framing.hop, skipped, std::min(wanted, covered)};
  View signal = unframed(b, frames, framing.window, overlap);
  if (wanted > covered) signal = padded(b, signal, time, 0, wanted - covered, PadMode::kConstant);
  return {b.cast(signal, delivered_dtype(args, fourier::result_dtype(framing.dtype, is_complex)))};
}

Results hann_window(Builder& b, const Arguments& args) {
  const DType dtype = accepted_dtype(b, args, conventions.default_float);
  const int64_t length = args.integer("windowLength", 0, kMaxElements);
  if (length <= 1) return {b.full({length}, 1, dtype)};
  // As a squared sine it is symmetric to the last bit, and does not cancel near its ends.
  const int64_t period = args.flag("periodic") ? length : length - 1;
  const Storage values(length * int64_t{sizeof(double)});
  for (int64_t k = 0; k < length; ++k) {
    reinterpret_cast<double*>(values.data())[k] =
        sine_squared(std::min(k, period - k), period, dtype);
  }
  return {b.cast(b.constant(DType::kFloat64, {length}, values.data()), dtype)};
}

}  // namespace oplane::ops
