#include "ops/elementwise/special.h"

#include <limits>
#include <numbers>

#include "kernels/primitives.h"
#include "ops/elementwise/lowerings.h"

namespace oplane::ops {
namespace {

using namespace kernels;
using std::numbers::pi;

constexpr double kInfinity = std::numeric_limits<double>::infinity();

// Taylor's coefficients of sinc, for the powers of x^2.
constexpr auto kSincSeries = [] {
  constexpr long double kPi = std::numbers::pi_v<long double>;
  std::array<double, 11> series{};
  long double term = 1;
  for (size_t k = 0; k < series.size(); ++k) {
    series[k] = static_cast<double>(term);
    term *= -kPi * kPi / static_cast<long double>((2 * k + 2) * (2 * k + 3));
  }
  return series;
}();

}  // namespace

// The angle is reduced exactly, to within a quarter turn of 0. A sine would cost too many
// roundings.
Value sinc_of(const Value& x) {
  const Value turn = x - (x * 0.5).map(kRound) * 2;
  const Value nearest = turn.abs().map(kMinimum, 1 - turn.abs()).map(kCopysign, turn);
  const Value square = nearest * nearest;
  size_t k = x.dtype == DType::kFloat64 ? 10 : 6;
  Value series = x.constant(kSincSeries[k]);
  while (k-- > 0) series = series * square + kSincSeries[k];
  return (series * (nearest / x)).unless(x.equals(0), 1);
}

Results sinc(Builder& b, const Arguments& args) {
  const DType dtype = promote(b, args.operands());
  return result_in(dtype, sinc_of(operand(b, args, "input", dtype)));
}

// As log1p of the odds less 1, which keeps its digits near a half. Huge odds are scaled down.
Results logit(Builder& b, const Arguments& args) {
  constexpr double kScale = 0x1p56;
  const DType dtype = promote(b, args.operands());
  Value x = operand(b, args, "input", dtype);
  if (args.has("eps") && args.real("eps") >= 0) {
    const Value low = x.constant(args.real("eps"));
    x = x.unless(1 - low < x, 1 - low).unless(x < low, low);
  }
  const Value lead = x * 2 - 1;
  const Value rarer = x.map(kMinimum, 1 - x) + 0;  // Never -0.
  const Value is_tiny = rarer.abs() < 0x1p-120;
  const Value size = (lead.abs() / rarer.unless(is_tiny, rarer * kScale)).map(kLog1p);
  return result_in(dtype, size.unless(is_tiny, size + 56 * std::numbers::ln2).map(kCopysign, lead));
}

// Winitzki's approximation, and then steps of Halley's method, each of which triples the digits.
Results erfinv(Builder& b, const Arguments& args) {
  constexpr double kShape = 0.147;
  const DType dtype = promote(b, args.operands());
  const Value x = operand(b, args, "input", dtype).to(DType::kFloat64);
  const Value size = x.abs();
  const Value depth = -((1 - size) * (size + 1)).map(kLog).map(kMinimum, 0);
  const Value lean = 2 / (pi * kShape) - depth * 0.5;
  const Value reach = depth / kShape;
  Value y = (reach / ((lean * lean + reach).map(kSqrt) + lean)).map(kSqrt);
  for (int step = dtype == DType::kFloat64 ? 3 : 2; step > 0; --step) {
    const Value miss = (1 - size - y.map(kErfc)).unless(size < 0.5, y.map(kErf) - size);
    const Value newton = miss * (y * y).map(kExp) / (2 * std::numbers::inv_sqrtpi);
    y = y - newton / (y * newton + 1);
  }
  return result_in(dtype, y.unless(size.equals(1), kInfinity).map(kCopysign, x));
}

// Below zero it is reflected, and has no value at a whole number.
Results digamma(Builder& b, const Arguments& args) {
  const DType dtype = promote(b, args.operands());
  const Value x = operand(b, args, "input", dtype).to(DType::kFloat64);
  const Value is_negative = x < 0;
  const Value positive = x.unless(is_negative, 1 - x).map(kDigammaOfPositive);
  const Value fraction = x - x.map(kRound);
  const Value pole = (pi / (fraction * pi).map(kTan))
                         .unless(fraction.equals(0), std::numeric_limits<double>::quiet_NaN());
  return result_in(dtype, positive.unless(is_negative, positive - pole));
}

Results xlogy(Builder& b, const Arguments& args) {
  const DType dtype = promote(b, args.operands());
  const Value x = operand(b, args, "input", dtype);
  const Value y = operand(b, args, "other", dtype);
  return result_in(dtype, (x * y.map(kLog)).unless(x.equals(0) && y.is_number(), 0));
}

Results gelu(Builder& b, const Arguments& args) {
  const Term input = args.operand("input");
  const bool is_exact = args.choice("approximate") == 0;
  return {b.map(is_exact ? kernels::kGelu : kernels::kGeluTanh, promote(b, {input}), {input})};
}

}  // namespace oplane::ops
