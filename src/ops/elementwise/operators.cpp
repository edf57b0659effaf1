// Operators that compute each element from the same position of their operands.
#include "kernels/primitives.h"
#include "ops/elementwise/lowerings.h"

namespace oplane::ops {
namespace {

using namespace kernels;

constexpr DTypeSet kNumbers = kAllDTypes - kBools;
constexpr uint16_t kScaling = kElementwise | kWideScalars;
constexpr const char* kWithAlpha = "input: Tensor, other: Tensor, *, alpha: Scalar = 1 -> Tensor";
constexpr Elementwise kToWhole = {.dtypes = kIntegers | kFloats, .lower = lower_or_keep};
constexpr Elementwise kWithin2Ulp = {.rule = Rule::kAtLeastFloat, .max_ulp = 2};
constexpr Elementwise kWithin4Ulp = {.rule = Rule::kAtLeastFloat, .max_ulp = 4};
constexpr Elementwise kAnyReal = {
    .dtypes = kAllDTypes - kComplexes, .rule = Rule::kAtLeastFloat, .max_ulp = 4};
constexpr uint16_t kNotInPlace = kElementwise & ~kInPlace;
constexpr Elementwise kEquality = {.rule = Rule::kCompare};
constexpr Elementwise kBelow = {.dtypes = kReals, .rule = Rule::kCompare};
constexpr Elementwise kAbove = {.dtypes = kReals, .rule = Rule::kCompare, .lower = swapped};
constexpr Elementwise kOnTruths = {.rule = Rule::kLogical};
constexpr DTypeSet kParts = kFloats - DTypeSet{DType::kBFloat16};
constexpr uint16_t kPartView = kFunction | kMethod | kView | kTakesLate;
constexpr const char* kOfInput = "input: Tensor -> Tensor";

// For a formula of real numbers.
constexpr Elementwise by(Lowering* lower, uint8_t max_ulp = 4) {
  return {.dtypes = kReals, .rule = Rule::kAtLeastFloat, .max_ulp = max_ulp, .lower = lower};
}

// For a primitive that is scalar, and lacks some of the dtypes that its operator converts.
constexpr Operator on_ai_cpu(Operator op) {
  op.on_ai_core = never_on_ai_core;
  return op;
}

constexpr Operator kOperators[] = {
    // ---- Arithmetic ----
    // The bounds of mul, abs, reciprocal and sqrt are for complex dtypes: real ones round
    // correctly.
    elementwise("add", kWithAlpha, kAdd, "input + alpha * other.", {.lower = add_or_sub}),
    elementwise("sub", kWithAlpha, kSub, "input - alpha * other.",
                {.dtypes = kNumbers, .lower = add_or_sub}),
    binary("mul", kMul, "input * other.", {.max_ulp = 2, .traits = kScaling}),
    elementwise("addcmul",
                "input: Tensor, tensor1: Tensor, tensor2: Tensor, *, value: Scalar = 1 -> Tensor",
                kMul, "input + value * tensor1 * tensor2.",
                {.dtypes = kNumbers, .max_ulp = 4, .lower = addcmul}),
    elementwise("addcdiv",
                "input: Tensor, tensor1: Tensor, tensor2: Tensor, *, value: Scalar = 1 -> Tensor",
                kDiv, "input + value * tensor1 / tensor2.",
                {.dtypes = kInexact, .max_ulp = 4, .lower = addcdiv}),
    elementwise("lerp", "input: Tensor, end: Tensor, weight: Tensor -> Tensor", kLerp,
                "input + weight * (end - input), exact at weights of 0 and 1.",
                {.dtypes = kInexact, .max_ulp = 4, .traits = kScaling}),
    unary("neg", kNeg, "-input.", {.dtypes = kNumbers}),
    unary("abs", kAbs, "The absolute value, or the modulus of a complex number.",
          {.dtypes = kNumbers, .max_ulp = 2, .lower = lower_or_keep}),
    unary("sign", kSign, "-1, 0 or 1 by the sign of the input, and 0 for NaN.",
          {.dtypes = kReals, .lower = sign}),
    binary("copysign", kCopysign, "The magnitude of input with the sign of other.",
           {.dtypes = kReals, .rule = Rule::kAtLeastFloat}),
    unary("square", kMul, "input * input.", {.max_ulp = 2, .lower = square}),
    unary("reciprocal", kDiv, "1 / input.",
          {.rule = Rule::kAtLeastFloat, .max_ulp = 4, .lower = reciprocal}),
    unary("sqrt", kSqrt, "The square root.", {.rule = Rule::kAtLeastFloat, .max_ulp = 2}),
    unary("rsqrt", kSqrt, "1 / sqrt(input).",
          {.rule = Rule::kAtLeastFloat, .max_ulp = 4, .lower = rsqrt}),
    binary("maximum", kMaximum, "The larger of two values, or NaN if either is.",
           {.dtypes = kReals}),
    binary("minimum", kMinimum, "The smaller of two values, or NaN if either is.",
           {.dtypes = kReals}),
    binary("fmax", kMaximum, "The larger of two values, or NaN only if both are.",
           {.dtypes = kReals, .lower = extreme_number}),
    binary("fmin", kMinimum, "The smaller of two values, or NaN only if both are.",
           {.dtypes = kReals, .lower = extreme_number}),
    elementwise("heaviside", "input: Tensor, values: Tensor -> Tensor", kLt,
                "1 where the input is positive, values where it is 0, and otherwise 0.",
                {.dtypes = kReals, .lower = heaviside}),
    unary("relu", kRelu, "The input where it is not negative, and otherwise 0.",
          {.dtypes = kReals - kBools, .lower = relu}),
    elementwise("clamp", "input: Tensor, *, min?: Tensor, max?: Tensor -> Tensor", kMaximum,
                "The input, raised to min and then lowered to max.",
                {.dtypes = kReals - kBools, .lower = clamp}),
    elementwise(
        "nanToNum", "input: Tensor, *, nan: Float = 0, posinf?: Float, neginf?: Float -> Tensor",
        kNanToNum, "Replaces NaN and infinities, by default with 0 and the dtype's finite limits.",
        {.lower = nan_to_num}),

    // ---- Division ----
    // The bound of div is for complex dtypes: real ones round correctly.
    elementwise(
        "div", "input: Tensor, other: Tensor, *, roundingMode?: 'trunc'|'floor' -> Tensor", kDiv,
        "input / other. With a rounding mode the quotient is whole, and integers stay integers.",
        {.rule = Rule::kAtLeastFloat, .max_ulp = 4, .traits = kScaling, .lower = div}),
    binary("floorDivide", kFloorDivide, "input / other, rounded down.",
           {.dtypes = kIntegers | kFloats, .traits = kScaling, .lower = lower_division}),
    binary("remainder", kRemainder, "The remainder of floorDivide, which has the sign of other.",
           {.dtypes = kIntegers | kFloats, .lower = lower_division}),
    binary("fmod", kFmod, "The remainder that has the sign of input, as % gives in JavaScript.",
           {.dtypes = kIntegers | kFloats, .lower = lower_division}),

    // ---- Rounding ----
    unary("floor", kFloor, "The nearest whole number that is not larger.", kToWhole),
    unary("ceil", kCeil, "The nearest whole number that is not smaller.", kToWhole),
    unary("trunc", kTrunc, "The nearest whole number towards zero.", kToWhole),
    elementwise("round", "input: Tensor, *, decimals: Int = 0 -> Tensor", kRound,
                "The nearest number with that many decimals. Ties go to even.",
                {.dtypes = kToWhole.dtypes, .lower = round}),
    unary("frac", kFrac, "input - trunc(input).", {.dtypes = kFloats}),

    // ---- Factors and digits ----
    on_ai_cpu(
        binary("gcd", kGcd, "The greatest common divisor.", {.dtypes = kIntegers, .lower = gcd})),
    on_ai_cpu(
        binary("lcm", kGcd, "The least common multiple.", {.dtypes = kIntegers, .lower = lcm})),
    binary("nextafter", kCopysign, "The next float after input towards other.",
           {.dtypes = kFloats, .lower = nextafter}),
    binary("ldexp", kExp2, "input * 2 to the power of other.", by(ldexp)),
    composite("frexp", "input: Tensor -> {mantissa, exponent}", frexp,
              "A mantissa from a half to 1 in magnitude, and the int32 exponent for ldexp.",
              {.dtypes = kFloats, .traits = kFunction | kMethod | kTakesLate}),

    // ---- Exponentials, logarithms and powers ----
    unary("exp", kExp, "e to the power of input.", kWithin2Ulp),
    unary("exp2", kExp2, "2 to the power of input.", kWithin4Ulp),
    unary("expm1", kExpm1, "exp(input) - 1, accurate near 0.", kWithin4Ulp),
    unary("log", kLog, "The natural logarithm.", kWithin2Ulp),
    unary("log1p", kLog1p, "The natural logarithm of 1 + input, accurate near 0.", kWithin2Ulp),
    unary("log2", kLog2, "The logarithm to base 2.", kWithin4Ulp),
    unary("log10", kLog10, "The logarithm to base 10.", kWithin4Ulp),
    unary("sinh", kSinh, "The hyperbolic sine.", kWithin4Ulp),
    unary("cosh", kCosh, "The hyperbolic cosine.", kWithin4Ulp),
    unary("tanh", kTanh, "The hyperbolic tangent.", kWithin4Ulp),
    unary("asinh", kAsinh, "The inverse hyperbolic sine.", kWithin4Ulp),
    unary("acosh", kAcosh, "The inverse hyperbolic cosine.", kWithin4Ulp),
    unary("atanh", kAtanh, "The inverse hyperbolic tangent.", kWithin4Ulp),
    unary("sigmoid", kSigmoid, "The logistic function, 1 / (1 + exp(-input)).", kWithin4Ulp),
    unary("silu", kSilu, "input * sigmoid(input), also called swish.",
          {.dtypes = kInexact, .max_ulp = 4}),
    binary("logaddexp", kLogAddExp, "log(exp(input) + exp(other)), without overflow.",
           {.dtypes = kInexact, .max_ulp = 4}),
    elementwise("pow", "input: Tensor, exponent: Tensor -> Tensor", kPow,
                "input to the power of exponent.",
                {.dtypes = kAllDTypes - kBools, .max_ulp = 4, .lower = pow}),

    // ---- Trigonometry ----
    unary("sin", kSin, "The sine of an angle in radians.", kWithin4Ulp),
    unary("cos", kCos, "The cosine of an angle in radians.", kWithin4Ulp),
    unary("tan", kTan, "The tangent of an angle in radians.", kWithin4Ulp),
    unary("asin", kAsin, "The inverse sine, in radians.", kWithin4Ulp),
    unary("acos", kAcos, "The inverse cosine, in radians.", kWithin4Ulp),
    unary("atan", kAtan, "The inverse tangent, in radians.", kWithin4Ulp),
    binary("atan2", kAtan2, "The angle of the point (other, input), from -pi to pi.",
           {.dtypes = kAllDTypes - kComplexes, .rule = Rule::kAtLeastFloat, .max_ulp = 4}),
    unary("sinc", kDiv, "sin(pi * input) / (pi * input), and 1 at 0.", by(sinc)),
    unary("deg2rad", kMul, "Degrees as radians.", by(deg2rad, 2)),
    unary("rad2deg", kMul, "Radians as degrees.", by(rad2deg, 2)),
    binary("hypot", kHypot, "sqrt(input^2 + other^2), without overflow or underflow.",
           {.dtypes = kFloats, .max_ulp = 2}),
    unary("angle", kAngle, "The phase of a number, from -pi to pi.",
          {.rule = Rule::kAtLeastFloat, .max_ulp = 4, .traits = kFunction | kMethod | kTakesLate}),
    elementwise("polar", "abs: Tensor, angle: Tensor -> Tensor", kSin,
                "Complex numbers from magnitudes and phases of one dtype.",
                {.dtypes = kParts,
                 .rule = Rule::kOwn,
                 .max_ulp = 4,
                 .traits = kFunction | kTakesLate,
                 .lower = polar}),

    // ---- Special functions ----
    unary("erf", kErf, "The error function.", kAnyReal),
    unary("erfc", kErfc, "1 - erf(input), accurate for large inputs.", kAnyReal),
    unary("lgamma", kLgamma, "The natural logarithm of the gamma function's magnitude.", kAnyReal),
    unary("erfinv", kErf, "The inverse of the error function.", by(erfinv)),
    on_ai_cpu(unary("digamma", kDigammaOfPositive, "The derivative of lgamma.", by(digamma))),
    unary("i0", kI0, "The modified Bessel function of the first kind and order 0.", kAnyReal),
    elementwise("logit", "input: Tensor, *, eps?: Float -> Tensor", kLog1p,
                "The inverse of sigmoid, of the input clamped from eps to 1 - eps.", by(logit)),
    binary("xlogy", kLog, "input * log(other), and 0 where the input is.", by(xlogy)),
    elementwise("gelu", "input: Tensor, *, approximate: 'none'|'tanh' = 'none' -> Tensor", kGelu,
                "input times the standard normal distribution function of input.",
                {.dtypes = kFloats, .max_ulp = 4, .lower = gelu}),

    // ---- Bits ----
    binary("bitwiseAnd", kBitwiseAnd, "The bitwise AND of integers or booleans.",
           {.dtypes = kIntegral}),
    binary("bitwiseOr", kBitwiseOr, "The bitwise OR of integers or booleans.",
           {.dtypes = kIntegral}),
    binary("bitwiseXor", kBitwiseXor, "The bitwise XOR of integers or booleans.",
           {.dtypes = kIntegral}),
    unary("bitwiseNot", kBitwiseNot, "The bitwise NOT of integers or booleans.",
          {.dtypes = kIntegral}),
    binary("bitwiseLeftShift", kLeftShift,
           "input << other. A count out of range shifts every bit out.", {.dtypes = kIntegers}),
    binary("bitwiseRightShift", kRightShift,
           "input >> other, keeping the sign. A count out of range shifts every bit out.",
           {.dtypes = kIntegers}),

    // ---- Comparisons, and choices by them ----
    binary("eq", kEq, "Whether input equals other.", kEquality),
    binary("ne", kNe, "Whether input differs from other.", kEquality),
    binary("lt", kLt, "Whether input < other.", kBelow),
    binary("le", kLe, "Whether input <= other.", kBelow),
    binary("gt", kLt, "Whether input > other.", kAbove),
    binary("ge", kLe, "Whether input >= other.", kAbove),
    elementwise("isclose",
                "input: Tensor, other: Tensor, *, rtol: Float = 1e-5, atol: Float = 1e-8, "
                "equalNan: Bool = false -> Tensor",
                kIsClose, "Whether input is within atol + rtol * abs(other) of other.",
                {.traits = kNotInPlace, .lower = isclose}),
    unary("isnan", kIsNan, "Whether a number, or either of its parts, is NaN.",
          {.traits = kNotInPlace, .lower = in_any_part}),
    unary("isinf", kIsInf, "Whether a number, or either of its parts, is infinite.",
          {.traits = kNotInPlace, .lower = in_any_part}),
    unary("isfinite", kIsFinite, "Whether a number is neither NaN nor infinite.",
          {.traits = kNotInPlace, .lower = in_every_part}),
    unary("isposinf", kEq, "Whether a number is +Infinity.",
          {.dtypes = kReals, .traits = kNotInPlace, .lower = isposinf}),
    unary("isneginf", kEq, "Whether a number is -Infinity.",
          {.dtypes = kReals, .traits = kNotInPlace, .lower = isneginf}),
    unary("signbit", kSignbit, "Whether the sign bit is set, as it is in -0.",
          {.dtypes = kReals, .traits = kNotInPlace, .lower = signbit}),
    binary("logicalAnd", kLogicalAnd, "Whether both are non-zero.", kOnTruths),
    binary("logicalOr", kLogicalOr, "Whether either is non-zero.", kOnTruths),
    binary("logicalXor", kLogicalXor, "Whether exactly one is non-zero.", kOnTruths),
    unary("logicalNot", kLogicalNot, "Whether the input is zero.", kOnTruths),
    elementwise("where", "condition: Tensor, input: Tensor, other: Tensor -> Tensor", kWhere,
                "input where the condition is true, and other elsewhere.",
                {.traits = kNotInPlace, .lower = where}),
    elementwise("maskedFill", "input: Tensor, mask: Tensor, value: Tensor -> Tensor", kWhere,
                "The input, with one value wherever the mask is true.", {.lower = masked_fill}),

    // ---- Complex numbers ----
    elementwise(
        "complex", "real: Tensor, imag: Tensor, *, dtype?: DType -> Tensor", kComplex,
        "Complex numbers from real and imaginary parts of one dtype.",
        {.dtypes = kParts, .rule = Rule::kOwn, .traits = kFunction | kTakesLate, .lower = complex}),
    unary("conj", kConj, "The complex conjugate, as a new tensor.", {.lower = lower_or_keep}),
    {.name = "real",
     .signature = kOfInput,
     .summary = "A view of the real parts.",
     .lower = real,
     .traits = kPartView},
    {.name = "imag",
     .signature = kOfInput,
     .summary = "A view of the imaginary parts.",
     .dtypes = kComplexes,
     .lower = imag,
     .traits = kPartView},
    {.name = "viewAsReal",
     .signature = kOfInput,
     .summary = "A view with the real and imaginary parts along a new last dimension.",
     .dtypes = kComplexes,
     .lower = view_as_real,
     .traits = kPartView},
    {.name = "viewAsComplex",
     .signature = kOfInput,
     .summary = "The pairs along the last dimension as complex numbers. Copies only when it must.",
     .dtypes = kParts,
     .lower = view_as_complex,
     .traits = kPartView},
};

}  // namespace

OPLANE_FAMILY(elementwise, kOperators);

}  // namespace oplane::ops
