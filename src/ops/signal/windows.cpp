// Windows and filter banks, computed in float64.
#include "ops/signal/windows.h"

#include <cmath>
#include <numbers>

#include "kernels/elementwise/scalar_math.h"
#include "kernels/primitives.h"
#include "ops/signal/lowerings.h"

namespace oplane::ops {
namespace {

using namespace kernels;

// `shape` gives the window from each sample's distance to the nearer end, as a share of the period.
Results window(Builder& b, const Arguments& args, Value (*shape)(const Value&, const Arguments&)) {
  const DType dtype = accepted_dtype(b, args, conventions.default_float);
  const int64_t length = args.integer("windowLength", 0, kMaxElements);
  if (length <= 1) return {b.full({length}, 1, dtype)};
  const auto period = static_cast<double>(args.flag("periodic") ? length : length - 1);
  const Value positions = Value::positions(b, length).to(DType::kFloat64);
  return result_in(dtype, shape(positions.map(kMinimum, period - positions) / period, args));
}

// Slaney's scale is linear up to 1 kHz, which is 15 mels, and logarithmic above.
constexpr double kSlaneyStep = 0.06875177742094912;  // log(6.4) / 27
constexpr double kHtkFactor = 2595 / std::numbers::ln10;

double mel_of(double hertz, bool is_htk) {
  if (is_htk) return kHtkFactor * scalar::log1p(hertz / 700);
  return hertz < 1000 ? hertz * 15 / 1000 : 15 + scalar::log(hertz / 1000) / kSlaneyStep;
}

Value hertz_of(const Value& mels, bool is_htk) {
  if (is_htk) return (mels / kHtkFactor).map(kExpm1) * 700;
  return ((mels - 15) * kSlaneyStep).map(kExp).unless(mels < 15, mels / 15) * 1000;
}

}  // namespace

Value kaiser(const Value& parabola, double beta) {
  // Beyond that, i0 overflows.
  if (!(std::abs(beta) <= 700))
    fail(Status::kInvalidArgument, "'beta' is {}; expected -700 to 700", beta);
  return (parabola.map(kSqrt) * beta).map(kI0) / parabola.constant(beta).map(kI0);
}

Results hamming_window(Builder& b, const Arguments& args) {
  return window(b, args, [](const Value& shares, const Arguments& options) {
    return options.real("alpha") -
           (shares * (2 * std::numbers::pi)).map(kCos) * options.real("beta");
  });
}

Results blackman_window(Builder& b, const Arguments& args) {
  return window(b, args, [](const Value& shares, const Arguments& /*options*/) {
    // In terms of the Hann window, its cosines do not cancel near the ends.
    const Value sine = (shares * std::numbers::pi).map(kSin);
    return sine * sine * (sine * sine * 0.64 + 0.36);
  });
}

Results kaiser_window(Builder& b, const Arguments& args) {
  return window(b, args, [](const Value& shares, const Arguments& options) {
    return kaiser(shares * (1 - shares) * 4, options.real("beta"));
  });
}

Results melscale_fbanks(Builder& b, const Arguments& args) {
  const DType dtype = accepted_dtype(b, args, conventions.default_float);
  const int64_t bins = args.integer("nFreqs", 1, kMaxElements);
  const int64_t bands = args.integer("nMels", 1, kMaxElements - 2);
  const bool is_htk = args.text("melScale") == "htk";
  const double low = mel_of(args.real("fMin"), is_htk);
  const double high = mel_of(args.real("fMax"), is_htk);
  if (!(low >= 0 && high > low) || std::isinf(high)) {
    fail(Status::kInvalidArgument, "'fMin' is {} and 'fMax' {}; expected 0 <= fMin < fMax",
         args.real("fMin"), args.real("fMax"));
  }
  const auto spaced = [&](int64_t count, double start, double end) {
    const auto gaps = static_cast<double>(std::max<int64_t>(count - 1, 1));
    return Value::positions(b, count).to(DType::kFloat64) * (end - start) / gaps + start;
  };
  const Value hertz =
      spaced(bins, 0, static_cast<double>(args.integer("sampleRate", 1) >> 1)).trailed(1);
  const Value edges = hertz_of(spaced(bands + 2, low, high), is_htk);
  const Value start = edges.trimmed(0, 0, 2);
  const Value peak = edges.trimmed(0, 1, 1);
  const Value end = edges.trimmed(0, 2, 0);
  const Value triangles = ((hertz - start) / (peak - start))
                              .map(kMinimum, (end - hertz) / (end - peak))
                              .map(kMaximum, 0);
  return result_in(dtype, args.has("norm") ? triangles * (2 / (end - start)) : triangles);
}

}  // namespace oplane::ops
