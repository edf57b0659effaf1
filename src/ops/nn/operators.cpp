// The layers of neural networks, for inference.
#include "kernels/primitives.h"
#include "ops/nn/lowerings.h"

namespace oplane::ops {
namespace {

using namespace kernels;

constexpr uint16_t kUsual = kFunction | kMethod;

// Its results are sums, whose error is that of their terms.
constexpr Operator layer(const char* name, const char* signature, Lowering* lower,
                         const char* summary) {
  return {.name = name,
          .signature = signature,
          .summary = summary,
          .dtypes = kFloats,
          .lower = lower,
          .traits = kUsual | kErrorGrows,
          .max_ulp = 4};
}

// One whose tensor is not called `input`, and so has no method.
constexpr Operator function(Operator op, Rule rule = Rule::kOwn) {
  op.traits &= ~kMethod;
  op.rule = rule;
  return op;
}

constexpr Operator exact(const char* name, const char* signature, Lowering* lower,
                         const char* summary, DTypeSet dtypes) {
  return {
      .name = name, .signature = signature, .summary = summary, .dtypes = dtypes, .lower = lower};
}

constexpr Operator max_pooling(const char* name, const char* signature, const char* summary) {
  return exact(name, signature, max_pool, summary,
               kReals - DTypeSet{DType::kBool, DType::kInt64, DType::kUInt64});
}

// `primitive` is its dearest, which decides the engine.
constexpr Operator activation(const char* name, const char* signature, const Primitive& primitive,
                              Lowering* lower, uint8_t max_ulp, const char* summary) {
  return elementwise(name, signature, primitive, summary,
                     {.dtypes = kFloats, .max_ulp = max_ulp, .lower = lower});
}

constexpr const char* kConv =
    "input: Tensor, weight: Tensor, *, bias?: Tensor, stride: Ints = 1, padding: "
    "Ints|'valid'|'same' = 0, dilation: Ints = 1, groups: Int = 1 -> Tensor";
constexpr const char* kConvTranspose =
    "input: Tensor, weight: Tensor, *, bias?: Tensor, stride: Ints = 1, padding: Ints = 0, "
    "outputPadding: Ints = 0, groups: Int = 1, dilation: Ints = 1 -> Tensor";
constexpr const char* kMaxPool =
    "input: Tensor, kernelSize: Ints, *, stride?: Ints, padding: Ints = 0, dilation: Ints = 1, "
    "ceilMode: Bool = false, returnIndices: Bool = false -> {values, indices if returnIndices}";
constexpr const char* kAvgPool =
    "input: Tensor, kernelSize: Ints, *, stride?: Ints, padding: Ints = 0, ceilMode: Bool = false, "
    "countIncludePad: Bool = true, divisorOverride?: Int -> Tensor";
constexpr const char* kAdaptive = "input: Tensor, outputSize: Ints+Nulls -> Tensor";
constexpr const char* kOfInput = "input: Tensor -> Tensor";
constexpr const char* kWithAlpha = "input: Tensor, *, alpha: Float = 1 -> Tensor";
constexpr const char* kAlongDim = "input: Tensor, dim: Int, *, dtype?: DType -> Tensor";

constexpr Operator kOperators[] = {
    // ---- Convolutions ----
    layer("conv1d", kConv, conv, "Slides filters along [batch?, channels, length]."),
    layer("conv2d", kConv, conv, "Slides filters over [batch?, channels, height, width]."),
    layer("conv3d", kConv, conv,
          "Slides filters through [batch?, channels, depth, height, width]."),
    layer("convTranspose1d", kConvTranspose, conv_transpose,
          "The transpose of conv1d: each element adds a copy of the filters to the result."),
    layer("convTranspose2d", kConvTranspose, conv_transpose,
          "The transpose of conv2d: each element adds a copy of the filters to the result."),

    // ---- Pools ----
    max_pooling("maxPool1d", kMaxPool,
                "The greatest element of each window of the last dimension."),
    max_pooling("maxPool2d", kMaxPool,
                "The greatest element of each window of the last two dimensions."),
    max_pooling("maxPool3d", kMaxPool,
                "The greatest element of each window of the last three dimensions."),
    max_pooling("adaptiveMaxPool2d",
                "input: Tensor, outputSize: Ints+Nulls, *, returnIndices: Bool = false -> {values, "
                "indices if returnIndices}",
                "maxPool2d with the windows that give a size. A size of null or -1 is kept."),
    layer("avgPool1d", kAvgPool, avg_pool, "The mean of each window of the last dimension."),
    layer("avgPool2d", kAvgPool, avg_pool, "The mean of each window of the last two dimensions."),
    layer("avgPool3d", kAvgPool, avg_pool, "The mean of each window of the last three dimensions."),
    layer("adaptiveAvgPool1d", kAdaptive, avg_pool, "avgPool1d with the windows that give a size."),
    layer("adaptiveAvgPool2d", kAdaptive, avg_pool,
          "avgPool2d with the windows that give a size. A size of null or -1 is kept."),

    // ---- Normalisations ----
    layer("batchNorm",
          "input: Tensor, runningMean: Tensor, runningVar: Tensor, *, weight?: Tensor, bias?: "
          "Tensor, eps: Float = 1e-5 -> Tensor",
          batch_norm, "Standardises each channel by a given mean and variance."),
    layer("instanceNorm",
          "input: Tensor, *, runningMean?: Tensor, runningVar?: Tensor, useInputStats: Bool = "
          "true, weight?: Tensor, bias?: Tensor, eps: Float = 1e-5 -> Tensor",
          instance_norm, "Standardises each channel of each image."),
    layer("groupNorm",
          "input: Tensor, numGroups: Int, *, weight?: Tensor, bias?: Tensor, eps: Float = 1e-5 -> "
          "Tensor",
          group_norm, "Standardises each group of channels of each image."),
    layer("layerNorm",
          "input: Tensor, normalizedShape: Ints, *, weight?: Tensor, bias?: Tensor, eps: Float = "
          "1e-5 -> Tensor",
          layer_norm, "Standardises over the last dimensions."),
    layer("rmsNorm",
          "input: Tensor, normalizedShape: Ints, *, weight?: Tensor, eps?: Float -> Tensor",
          rms_norm, "Divides by the root mean square over the last dimensions."),
    layer("normalize",
          "input: Tensor, *, p: Float = 2, dim: Ints = 1, eps: Float = 1e-12 -> Tensor", normalize,
          "Divides by the p-norm along a dimension, or by eps if that is more."),

    // ---- Layers ----
    layer("linear", "input: Tensor, weight: Tensor, *, bias?: Tensor -> Tensor", linear,
          "input times the transpose of weight, plus bias."),
    {.name = "embedding",
     .signature = "input: Tensor+Ints, weight: Tensor, *, paddingIdx?: Int, maxNorm?: Float, "
                  "normType: Float = 2 -> Tensor",
     .summary = "The row of weight for each index, shrunk to maxNorm if it is longer.",
     .lower = embedding,
     .max_ulp = 4,
     .rule = Rule::kOwn},
    exact("oneHot", "input: Tensor+Ints, *, numClasses: Int+Classes = -1 -> Tensor", one_hot,
          "For each index, an int64 row with 1 at that position and 0 elsewhere.",
          {DType::kInt32, DType::kInt64}),
    function(layer("cosineSimilarity",
                   "x1: Tensor, x2: Tensor, *, dim: Int = 1, eps: Float = 1e-8 -> Tensor",
                   cosine_similarity, "The cosine of the angle between vectors along a dimension."),
             Rule::kPromote),
    function(layer("scaledDotProductAttention",
                   "query: Tensor, key: Tensor, value: Tensor, *, attnMask?: Tensor, isCausal: "
                   "Bool = false, scale?: Float, enableGqa: Bool = false -> Tensor",
                   scaled_dot_product_attention,
                   "For each query, the mean of the values, weighted by the softmax of its "
                   "products with the keys.")),

    // ---- Activations ----
    activation("leakyRelu", "input: Tensor, *, negativeSlope: Float = 0.01 -> Tensor", kPrelu,
               leaky_relu, 2,
               "The input where it is positive, and otherwise input * negativeSlope."),
    exact("prelu", "input: Tensor, weight: Tensor -> Tensor", prelu,
          "leakyRelu with a slope for each channel.", kFloats),
    unary("relu6", kMaximum, "The input, clamped from 0 to 6.",
          {.dtypes = kReals - kBools, .lower = relu6}),
    elementwise("hardtanh", "input: Tensor, *, minVal: Float = -1, maxVal: Float = 1 -> Tensor",
                kMaximum, "The input, clamped from minVal to maxVal.",
                {.dtypes = kReals - kBools, .lower = hardtanh}),
    activation("hardsigmoid", kOfInput, kDiv, hardsigmoid, 2, "relu6(input + 3) / 6."),
    activation("hardswish", kOfInput, kDiv, hardswish, 4, "input * hardsigmoid(input)."),
    activation("elu", kWithAlpha, kExpm1, elu, 4,
               "The input where it is positive, and otherwise alpha * expm1(input)."),
    activation("selu", kOfInput, kExpm1, selu, 4,
               "elu, with the constants that keep the variance."),
    activation("celu", kWithAlpha, kExpm1, celu, 4,
               "The input where it is positive, and otherwise alpha * expm1(input / alpha)."),
    activation(
        "softplus", "input: Tensor, *, beta: Float = 1, threshold: Float = 20 -> Tensor",
        kLogAddExp, softplus, 4,
        "log1p(exp(beta * input)) / beta, or the input where beta * input is above threshold."),
    activation("logsigmoid", kOfInput, kLogAddExp, logsigmoid, 4,
               "The logarithm of sigmoid, without its underflow."),
    unary("softsign", kDiv, "input / (1 + abs(input)).",
          {.dtypes = kIntegers | kFloats,
           .rule = Rule::kAtLeastFloat,
           .max_ulp = 2,
           .lower = softsign}),
    activation("mish", kOfInput, kSilu, mish, 4, "input * tanh(softplus(input))."),
    {.name = "glu",
     .signature = "input: Tensor, *, dim: Int = -1 -> Tensor",
     .summary = "The first half of a dimension times the sigmoid of the second.",
     .dtypes = kFloats,
     .lower = glu,
     .max_ulp = 4},
    {.name = "softmax",
     .signature = kAlongDim,
     .summary = "Exponentials, scaled to sum to 1 along a dimension.",
     .dtypes = kFloats,
     .lower = softmax,
     .traits = kUsual | kTakesLate | kErrorGrows,
     .max_ulp = 4,
     .rule = Rule::kOwn},
    {.name = "logSoftmax",
     .signature = kAlongDim,
     .summary = "The logarithm of softmax, without its underflow.",
     .dtypes = kFloats,
     .lower = log_softmax,
     .traits = kUsual | kTakesLate,
     .max_ulp = 4,
     .rule = Rule::kOwn},

    // ---- Sampling ----
    {.name = "gridSample",
     .signature = "input: Tensor, grid: Tensor, *, mode: 'bilinear'|'nearest'|'bicubic' = "
                  "'bilinear', paddingMode: 'zeros'|'border'|'reflection' = 'zeros', alignCorners: "
                  "Bool = false -> Tensor",
     .summary = "Images or volumes at the points of a grid, whose coordinates run from -1 to 1.",
     .dtypes = kFloats,
     .lower = grid_sample,
     .traits = kUsual | kErrorGrows,
     .max_ulp = 4,
     .on_ai_core = never_on_ai_core},
    function(layer("affineGrid",
                   "theta: Tensor, size: Ints, *, alignCorners: Bool = false -> Tensor",
                   affine_grid, "The grid for gridSample that affine matrices give.")),
    exact("pixelShuffle", "input: Tensor, upscaleFactor: Int -> Tensor", pixel_shuffle,
          "Turns groups of channels into squares of pixels.", kAllDTypes),
    exact("pixelUnshuffle", "input: Tensor, downscaleFactor: Int -> Tensor", pixel_unshuffle,
          "Turns squares of pixels into groups of channels.", kAllDTypes),
};

}  // namespace

OPLANE_FAMILY(nn, kOperators);

}  // namespace oplane::ops
