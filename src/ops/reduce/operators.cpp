// Reductions, running totals, histograms, statistics and calculus.
#include "kernels/primitives.h"
#include "kernels/reduce/scan.h"
#include "ops/reduce/lowerings.h"
#include "ops/reduce/reduce.h"

namespace oplane::ops {
namespace {

template <const kernels::ReduceKernels& kKernels>
bool reduces_on_ai_core(DType dtype) {
  return kernel_for(kKernels, dtype).ai_core.across != nullptr;
}

template <const kernels::ScanKernels& kKernels>
bool scans_on_ai_core(DType dtype) {
  return kernel_for(kKernels, dtype).ai_core != nullptr;
}

constexpr const char* kOverDims = "input: Tensor, *, dim?: Ints, keepdim: Bool = false -> Tensor";
constexpr const char* kOverOneDim = "input: Tensor, *, dim?: Int, keepdim: Bool = false -> Tensor";
constexpr const char* kWithDType =
    "input: Tensor, *, dim?: Ints, keepdim: Bool = false, dtype?: DType -> Tensor";
constexpr const char* kWithCorrection =
    "input: Tensor, *, dim?: Ints, correction: Float = 1, keepdim: Bool = false, "
    "unbiased?: Bool -> Tensor";
constexpr const char* kWithIndices =
    "input: Tensor, *, dim?: Int, keepdim: Bool = false -> dim ? {values, indices} : Tensor";
constexpr uint16_t kUsual = kFunction | kMethod | kTakesLate;
constexpr const char* kAlongDim = "input: Tensor, dim: Int, *, dtype?: DType -> Tensor";
constexpr uint16_t kScan = kFunction | kMethod | kInPlace | kTakesLate;

constexpr const char* kOfNumbers =
    "input: Tensor, *, dim?: Ints, keepdim: Bool = false, keepdims?: Bool -> Tensor";
constexpr const char* kRunningExtreme = "input: Tensor, dim: Int -> {values, indices}";
constexpr const char* kOfSamples = "y: Tensor, *, x?: Tensor, dx?: Float, dim: Int = -1 -> Tensor";
constexpr DTypeSet kNumbers = kAllDTypes - kBools;
constexpr uint16_t kGrowing = kFunction | kMethod | kErrorGrows;
constexpr Composite kExtremeNumber = {
    .dtypes = kReals, .traits = kUsual, .on_ai_core = reduces_on_ai_core<kernels::kGreatest>};
constexpr Composite kWithMean = {.dtypes = kInexact, .max_ulp = 4, .traits = kUsual | kErrorGrows};
constexpr Composite kOfVariables = {.dtypes = kNumbers, .max_ulp = 4, .traits = kGrowing};
constexpr Composite kScalarScan = {
    .dtypes = kReals, .traits = kUsual, .on_ai_core = never_on_ai_core};
constexpr Composite kBinning = {.dtypes = kIntegers | kFloats, .max_ulp = 4, .traits = kGrowing};

constexpr Operator kOperators[] = {
    {.name = "sum",
     .signature = kWithDType,
     .summary = "The sum, taken pairwise. Integers give int64.",
     .lower = lower_sum,
     .traits = kUsual,
     .max_ulp = 4,
     .on_ai_core = reduces_on_ai_core<kernels::kSum>},
    {.name = "nansum",
     .signature = kWithDType,
     .summary = "The sum, counting NaN as 0.",
     .dtypes = kReals,
     .lower = nansum,
     .traits = kUsual,
     .max_ulp = 4,
     .on_ai_core = reduces_on_ai_core<kernels::kSum>},
    {.name = "prod",
     .signature = kWithDType,
     .summary = "The product. Integers give int64.",
     .lower = prod,
     .traits = kUsual | kErrorGrows,
     .max_ulp = 4,
     .on_ai_core = reduces_on_ai_core<kernels::kProduct>},
    {.name = "mean",
     .signature = kWithDType,
     .summary = "The arithmetic mean. Integers need a `dtype`.",
     .dtypes = kInexact,
     .lower = lower_mean,
     .traits = kUsual,
     .max_ulp = 4,
     .on_ai_core = reduces_on_ai_core<kernels::kSum>,
     .rule = Rule::kOwn},
    {.name = "var",
     .signature = kWithCorrection,
     .summary = "The variance, dividing by the count less `correction`.",
     .dtypes = kInexact,
     .lower = var,
     .traits = kUsual | kErrorGrows,
     .max_ulp = 4,
     .on_ai_core = reduces_on_ai_core<kernels::kVariance>},
    {.name = "std",
     .signature = kWithCorrection,
     .summary = "The square root of the variance.",
     .dtypes = kInexact,
     .lower = deviation,
     .traits = kUsual | kErrorGrows,
     .max_ulp = 4,
     .on_ai_core = reduces_on_ai_core<kernels::kVariance>},
    {.name = "amax",
     .signature = kOverDims,
     .summary = "The greatest element. NaN wins.",
     .dtypes = kReals,
     .lower = lower_amax,
     .traits = kUsual,
     .on_ai_core = reduces_on_ai_core<kernels::kGreatest>},
    {.name = "amin",
     .signature = kOverDims,
     .summary = "The least element. NaN wins.",
     .dtypes = kReals,
     .lower = lower_amin,
     .traits = kUsual,
     .on_ai_core = reduces_on_ai_core<kernels::kLeast>},
    {.name = "aminmax",
     .signature = "input: Tensor, *, dim?: Int, keepdim: Bool = false -> {min, max}",
     .summary = "The least and the greatest element.",
     .dtypes = kReals,
     .lower = aminmax,
     .traits = kUsual,
     .on_ai_core = reduces_on_ai_core<kernels::kGreatest>},
    {.name = "max",
     .signature = kWithIndices,
     .summary = "The greatest element and, with `dim`, its first index.",
     .dtypes = kReals,
     .lower = max,
     .traits = kUsual,
     .on_ai_core = reduces_on_ai_core<kernels::kIndexedGreatest>},
    {.name = "min",
     .signature = kWithIndices,
     .summary = "The least element and, with `dim`, its first index.",
     .dtypes = kReals,
     .lower = min,
     .traits = kUsual,
     .on_ai_core = reduces_on_ai_core<kernels::kIndexedLeast>},
    {.name = "argmax",
     .signature = kOverOneDim,
     .summary = "The first index of the greatest element, row-major without `dim`.",
     .dtypes = kReals,
     .lower = argmax,
     .traits = kUsual,
     .on_ai_core = reduces_on_ai_core<kernels::kIndexedGreatest>},
    {.name = "argmin",
     .signature = kOverOneDim,
     .summary = "The first index of the least element, row-major without `dim`.",
     .dtypes = kReals,
     .lower = argmin,
     .traits = kUsual,
     .on_ai_core = reduces_on_ai_core<kernels::kIndexedLeast>},
    {.name = "all",
     .signature = kOverDims,
     .summary = "Whether no element is zero.",
     .lower = lower_all,
     .traits = kUsual},
    {.name = "any",
     .signature = kOverDims,
     .summary = "Whether some element is not zero.",
     .lower = lower_any,
     .traits = kUsual},
    {.name = "countNonzero",
     .signature = "input: Tensor, *, dim?: Ints -> Tensor",
     .summary = "The number of elements that are not zero.",
     .lower = count_nonzero,
     .traits = kUsual},
    {.name = "norm",
     .signature = "input: Tensor, *, p: Float|'fro' = 'fro', dim?: Ints, keepdim: Bool = false, "
                  "dtype?: DType "
                  "-> Tensor",
     .summary = "The vector p-norm, for any `p` including 0 and the infinities. 'fro' is 2.",
     .dtypes = kInexact,
     .lower = norm,
     .traits = kUsual | kErrorGrows,
     .max_ulp = 4},
    {.name = "vectorNorm",
     .signature = "input: Tensor, *, ord: Float = 2, dim?: Ints, keepdim: Bool = false, dtype?: "
                  "DType -> Tensor",
     .summary = "The same as norm, with `ord` for `p`.",
     .dtypes = kInexact,
     .lower = norm,
     .traits = kUsual | kErrorGrows,
     .max_ulp = 4},
    {.name = "logsumexp",
     .signature = kOverDims,
     .summary = "The logarithm of the sum of exponentials, without overflow.",
     .lower = logsumexp,
     .traits = kUsual,
     .max_ulp = 4,
     .on_ai_core = maps_on_ai_core<kernels::kExp>},
    {.name = "equal",
     .signature = "input: Tensor, other: Tensor -> boolean",
     .summary = "Whether the shapes and all elements are equal.",
     .lower = equal},
    {.name = "allclose",
     .signature = "input: Tensor, other: Tensor, *, rtol: Float = 1e-5, atol: Float = 1e-8, "
                  "equalNan: Bool = "
                  "false -> boolean",
     .summary = "Whether isclose holds everywhere.",
     .lower = allclose,
     .on_ai_core = maps_on_ai_core<kernels::kIsClose>,
     .rule = Rule::kPromote},

    {.name = "cumsum",
     .signature = kAlongDim,
     .summary = "The running sum along a dimension. Integers give int64.",
     .lower = cumsum,
     .traits = kScan,
     .max_ulp = 4,
     .on_ai_core = scans_on_ai_core<kernels::kRunningSum>},
    {.name = "cumprod",
     .signature = kAlongDim,
     .summary = "The running product along a dimension. Integers give int64.",
     .lower = cumprod,
     .traits = kScan | kErrorGrows,
     .max_ulp = 4,
     .on_ai_core = scans_on_ai_core<kernels::kRunningProduct>},

    {.name = "histc",
     .signature = "input: Tensor, *, bins: Int = 100, min: Float = 0, max: Float = 0 -> Tensor",
     .summary =
         "Counts in equal bins from min to max, or over the data's range if those are equal.",
     .dtypes = kFloats,
     .lower = histc,
     .traits = kUsual},
    {.name = "bincount",
     .signature =
         "input: Tensor, *, weights?: Tensor, minlength: Int = 0, capacity?: Int -> Tensor",
     .summary = "How often each value from 0 to the largest occurs, or the sum of its weights.",
     .dtypes = kIntegers,
     .lower = bincount,
     .traits = kUsual,
     .on_ai_core = reduces_on_ai_core<kernels::kGreatest>},
    composite(
        "histogram",
        "input: Tensor, bins: Tensor+Floats, *, range?: Floats, weight?: Tensor+Floats, density: "
        "Bool = false -> {hist, binEdges}",
        histogram, "Counts in a number of equal bins, or between given edges.", kBinning),
    composite(
        "histogramdd",
        "input: Tensor, bins: Ints|Tensor[], *, range?: Floats, weight?: Tensor+Floats, density: "
        "Bool = false -> {hist, binEdges[]}",
        histogramdd, "The histogram of points whose coordinates are the last dimension.", kBinning),

    composite("nanmean", kWithDType, nanmean, "The mean, without NaN.",
              {.dtypes = kInexact, .max_ulp = 4, .traits = kUsual}),
    composite("nanmax", kOfNumbers, nanmax, "The greatest element, without NaN.", kExtremeNumber),
    composite("nanmin", kOfNumbers, nanmin, "The least element, without NaN.", kExtremeNumber),
    composite("nanstd",
              "input: Tensor, *, dim?: Ints, ddof: Float = 0, correction?: Float, keepdim: Bool = "
              "false, keepdims?: Bool -> Tensor",
              nanstd, "The standard deviation without NaN, dividing by the count less `ddof`.",
              {.max_ulp = 4, .traits = kUsual}),
    composite("varMean",
              "input: Tensor, *, dim?: Ints, correction: Float = 1, keepdim: Bool = false, "
              "unbiased?: Bool -> {var, mean}",
              var_mean, "The variance and the mean.", kWithMean),
    composite("stdMean",
              "input: Tensor, *, dim?: Ints, correction: Float = 1, keepdim: Bool = false, "
              "unbiased?: Bool -> {std, mean}",
              std_mean, "The standard deviation and the mean.", kWithMean),
    composite(
        "cov",
        "input: Tensor, *, correction: Float = 1, fweights?: Tensor, aweights?: Tensor -> Tensor",
        cov, "The covariance of each two rows.", kOfVariables),
    composite("corrcoef", "input: Tensor -> Tensor", corrcoef, "The correlation of each two rows.",
              kOfVariables),
    composite("cummax", kRunningExtreme, cummax,
              "The running greatest element, and its last index.", kScalarScan),
    composite("cummin", kRunningExtreme, cummin, "The running least element, and its last index.",
              kScalarScan),
    composite("logcumsumexp", "input: Tensor, dim: Int -> Tensor", logcumsumexp,
              "The logarithm of the running sum of exponentials, without overflow.",
              {.dtypes = kFloats, .max_ulp = 4, .traits = kUsual, .on_ai_core = never_on_ai_core}),

    composite(
        "diff",
        "input: Tensor, *, n: Int = 1, dim: Int = -1, prepend?: Tensor, append?: Tensor -> Tensor",
        diff, "The differences of neighbours along a dimension, n times over.",
        {.rule = Rule::kPromote}),
    composite("gradient",
              "input: Tensor, *, spacing: Floats|Tensor[] = 1, dim?: Ints, edgeOrder: Int = 1 -> "
              "Tensor[]",
              gradient, "The slope along each dimension, by central differences.",
              {.dtypes = kNumbers, .rule = Rule::kAtLeastFloat, .max_ulp = 4}),
    composite("trapezoid", kOfSamples, trapezoid,
              "The integral along a dimension, by the trapezoidal rule.",
              {.dtypes = kNumbers, .rule = Rule::kAtLeastFloat, .max_ulp = 4}),
    composite("cumulativeTrapezoid", kOfSamples, cumulative_trapezoid,
              "The running integral, by the trapezoidal rule.",
              {.dtypes = kNumbers,
               .rule = Rule::kAtLeastFloat,
               .max_ulp = 4,
               .on_ai_core = scans_on_ai_core<kernels::kRunningSum>}),
    composite("interp",
              "x: Tensor, xp: Tensor+Floats, fp: Tensor+Floats, *, left?: Scalar, right?: Scalar, "
              "period?: Float "
              "-> Tensor",
              interp, "The values at x of the broken line through xp, which ascends, and fp.",
              {.dtypes = kNumbers, .rule = Rule::kAtLeastFloat, .max_ulp = 4}),
};

}  // namespace

OPLANE_FAMILY(reduce, kOperators);

}  // namespace oplane::ops
