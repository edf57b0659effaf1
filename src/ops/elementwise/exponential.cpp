#include "kernels/primitives.h"

#include "core/error.h"
#include "ops/elementwise/lowerings.h"

namespace oplane::ops {
namespace {

// x to one of the powers that a few multiplications or a square root give, if it is one.
std::optional<View> simple_power(Builder& b, const View& x, const Scalar& exponent) {
  const auto reciprocal = [&](const View& y) { return b.map(kernels::kDiv, {1, y}); };
  const auto square = [&](const View& y) { return b.map(kernels::kMul, {y, y}); };
  if (exponent.equals(1)) return x;
  if (exponent.equals(2)) return square(x);
  if (exponent.equals(3)) return b.map(kernels::kMul, {square(x), x});
  if (exponent.equals(-1)) return reciprocal(x);
  if (exponent.equals(-2)) return square(reciprocal(x));
  if (exponent.equals(0.5)) return b.map(kernels::kSqrt, {x});
  if (exponent.equals(-0.5)) return reciprocal(b.map(kernels::kSqrt, {x}));
  return std::nullopt;
}

}  // namespace

Results pow(Builder& b, const Arguments& args) {
  const Term base = args.operand("input");
  const Term exponent = args.operand("exponent");
  const DType dtype = promote(b, {base, exponent});
  if (base.view != nullptr && exponent.view == nullptr) {
    if (kIntegers.contains(dtype) && exponent.scalar().real() < 0) {
      fail(Status::kInvalidArgument, "'exponent' is {}; expected 0 or more for a power of {}",
           exponent.scalar().to_string(), dtype);
    }
    // Halves are rounded once, at the end.
    const auto power = simple_power(b, b.widen(b.cast(base, dtype)), exponent.scalar());
    if (power) return {b.cast(*power, dtype)};
  }
  return {b.map(kernels::kPow, dtype, {base, exponent})};
}

}  // namespace oplane::ops
