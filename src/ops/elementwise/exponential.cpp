#include "kernels/primitives.h"

#include "core/error.h"
#include "ops/family.h"

namespace oplane::families {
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

constexpr Elementwise kWithin2Ulp = {.rule = Rule::kAtLeastFloat, .max_ulp = 2};
constexpr Elementwise kWithin4Ulp = {.rule = Rule::kAtLeastFloat, .max_ulp = 4};

constexpr Operator kOperators[] = {
    unary("exp", kernels::kExp, "e to the power of input.", kWithin2Ulp),
    unary("exp2", kernels::kExp2, "2 to the power of input.", kWithin4Ulp),
    unary("expm1", kernels::kExpm1, "exp(input) - 1, accurate near 0.", kWithin4Ulp),
    unary("log", kernels::kLog, "The natural logarithm.", kWithin2Ulp),
    unary("log1p", kernels::kLog1p, "The natural logarithm of 1 + input, accurate near 0.",
          kWithin2Ulp),
    unary("log2", kernels::kLog2, "The logarithm to base 2.", kWithin4Ulp),
    unary("log10", kernels::kLog10, "The logarithm to base 10.", kWithin4Ulp),
    unary("sinh", kernels::kSinh, "The hyperbolic sine.", kWithin4Ulp),
    unary("cosh", kernels::kCosh, "The hyperbolic cosine.", kWithin4Ulp),
    unary("tanh", kernels::kTanh, "The hyperbolic tangent.", kWithin4Ulp),
    unary("asinh", kernels::kAsinh, "The inverse hyperbolic sine.", kWithin4Ulp),
    unary("acosh", kernels::kAcosh, "The inverse hyperbolic cosine.", kWithin4Ulp),
    unary("atanh", kernels::kAtanh, "The inverse hyperbolic tangent.", kWithin4Ulp),
    unary("sigmoid", kernels::kSigmoid, "The logistic function, 1 / (1 + exp(-input)).",
          kWithin4Ulp),
    unary("silu", kernels::kSilu, "input * sigmoid(input), also called swish.",
          {.dtypes = kInexact, .max_ulp = 4}),
    binary("logaddexp", kernels::kLogAddExp, "log(exp(input) + exp(other)), without overflow.",
           {.dtypes = kInexact, .max_ulp = 4}),
    elementwise("pow", "input: Tensor, exponent: Tensor -> Tensor", kernels::kPow,
                "input to the power of exponent.",
                {.dtypes = kAllDTypes - kBools, .max_ulp = 4, .lower = pow}),
};

}  // namespace

constinit const Family kExponential = kOperators;

}  // namespace oplane::families
