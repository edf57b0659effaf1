#include <cmath>
#include <limits>

#include "kernels/primitives.h"
#include "ops/nn/lowerings.h"
#include "ops/nn/operands.h"

namespace oplane::ops {
namespace {

using namespace kernels;

constexpr double kInfinity = std::numeric_limits<double>::infinity();

// The input in the dtype that arithmetic is done in, so that a half is rounded once, by `rounded`.
View wide_input(Builder& b, const Arguments& args) {
  const Term input = args.operand("input");
  return b.widen(b.cast(input, promote(b, {input})));
}

Results rounded(Builder& b, const Arguments& args, const View& result) {
  return {b.cast(result, args.operand("input").dtype())};
}

View clamped(Builder& b, const View& x, double low, double high) {
  return oplane::clamped(b, x.dtype, x, low, high);
}

View hard_sigmoid(Builder& b, const View& x) {
  return b.map(kDiv, {clamped(b, b.map(kAdd, {x, 3}), 0, 6), 6});
}

// `above` where x > 0, and otherwise alpha * expm1(exponent).
View exponential_unit(Builder& b, const View& x, const View& above, double alpha,
                      const View& exponent) {
  const View below = b.map(kMul, {b.map(kExpm1, {exponent}), alpha});
  return b.map(kWhere, x.dtype, {b.map(kLt, {0, x}), above, below});
}

// An exponential magnifies the rounding of its argument, so float32 is scaled in float64.
View widened_unless_exact(Builder& b, const View& x, double factor) {
  int exponent = 0;
  return std::abs(std::frexp(factor, &exponent)) == 0.5 ? x : b.cast(x, DType::kFloat64);
}

}  // namespace

Results leaky_relu(Builder& b, const Arguments& args) {
  return rounded(b, args, b.map(kPrelu, {wide_input(b, args), args.real("negativeSlope")}));
}

Results prelu(Builder& b, const Arguments& args) {
  const View input = args.input();
  const View weight = args.tensor("weight", {input.dtype});
  const int64_t channels = input.rank() > 1 ? input.shape[1] : 1;
  if (weight.rank() > 1 || (weight.size() != 1 && weight.size() != channels)) {
    refuse_shapes(args, "input", "weight", "one slope, or a vector with one for each channel");
  }
  const View slopes =
      weight.size() == 1 ? b.reshape(weight, {}) : along_channels(weight, input.rank() - 2);
  return {b.map(kPrelu, input.dtype, {input, slopes})};
}

Results relu6(Builder& b, const Arguments& args) {
  return rounded(b, args, clamped(b, wide_input(b, args), 0, 6));
}

Results hardtanh(Builder& b, const Arguments& args) {
  const View x = wide_input(b, args);
  const double low = args.real("minVal");
  const double high = args.real("maxVal");
  if (low > high) {
    fail(Status::kInvalidArgument, "'minVal' is {}; expected at most 'maxVal', {}", low, high);
  }
  return rounded(b, args, clamped(b, x, low, high));
}

Results hardsigmoid(Builder& b, const Arguments& args) {
  return rounded(b, args, hard_sigmoid(b, wide_input(b, args)));
}

Results hardswish(Builder& b, const Arguments& args) {
  const View x = wide_input(b, args);
  const View finite_below = clamped(b, x, -3, kInfinity);
  return rounded(b, args, b.map(kMul, {finite_below, hard_sigmoid(b, x)}));
}

Results elu(Builder& b, const Arguments& args) {
  const View x = wide_input(b, args);
  return rounded(b, args, exponential_unit(b, x, x, args.real("alpha"), x));
}

Results selu(Builder& b, const Arguments& args) {
  constexpr double kScale = 1.0507009873554804934;
  constexpr double kScaledAlpha = 1.7580993408473768599;
  const View x = wide_input(b, args);
  return rounded(b, args, exponential_unit(b, x, b.map(kMul, {x, kScale}), kScaledAlpha, x));
}

Results celu(Builder& b, const Arguments& args) {
  const double alpha = args.real("alpha");
  const View x = widened_unless_exact(b, wide_input(b, args), alpha);
  if (alpha == 0) fail(Status::kInvalidArgument, "'alpha' is 0; expected another number");
  return rounded(b, args, exponential_unit(b, x, x, alpha, b.map(kDiv, {x, alpha})));
}

Results softplus(Builder& b, const Arguments& args) {
  const double beta = args.real("beta");
  const View x = widened_unless_exact(b, wide_input(b, args), beta);
  const View scaled = beta == 1 ? x : b.map(kMul, {x, beta});
  View curved = b.map(kLogAddExp, {scaled, 0});
  if (beta != 1) curved = b.map(kDiv, {curved, beta});
  const View is_linear = b.map(kLt, {args.real("threshold"), scaled});
  return rounded(b, args, b.map(kWhere, x.dtype, {is_linear, x, curved}));
}

Results logsigmoid(Builder& b, const Arguments& args) {
  const View negated = b.map(kNeg, {wide_input(b, args)});
  return rounded(b, args, b.map(kNeg, {b.map(kLogAddExp, {negated, 0})}));
}

Results softsign(Builder& b, const Arguments& args) {
  const Term input = args.operand("input");
  const DType dtype = promote(b, {input});
  // Beyond these limits the result has rounded to 1 or -1.
  const View x = clamped(b, b.cast(input, compute_type_of(dtype)), -0x1p60, 0x1p60);
  return {b.cast(b.map(kDiv, {x, b.map(kAdd, {b.map(kAbs, {x}), 1})}), dtype)};
}

// With e = exp(x), it is silu(x) (1 + e / (e (e + 2) + 2)), whose second factor is near 1.
Results mish(Builder& b, const Arguments& args) {
  const View x = wide_input(b, args);
  const View e = b.map(kExp, {clamped(b, x, -40, 40)});
  const View share = b.map(kDiv, {e, b.map(kAdd, {b.map(kMul, {e, b.map(kAdd, {e, 2})}), 2})});
  const View silu = b.map(kSilu, {clamped(b, x, -1000, kInfinity)});
  return rounded(b, args, b.map(kMul, {silu, b.map(kAdd, {share, 1})}));
}

Results glu(Builder& b, const Arguments& args) {
  const View input = of_rank(args, 1);
  const size_t dim = args.dim("dim", input.rank());
  const int64_t half = input.shape[dim] / 2;
  if (2 * half != input.shape[dim]) {
    fail(Status::kShapeMismatch, "'input' has shape {}; expected an even size in dimension {}",
         input.shape, dim);
  }
  const View gate = b.map(kSigmoid, {b.widen(input.narrow(dim, half, half))});
  return rounded(b, args, b.map(kMul, gate.dtype, {input.narrow(dim, 0, half), gate}));
}

}  // namespace oplane::ops
