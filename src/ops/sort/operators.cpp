// Operators on the order of elements.
#include "ops/sort/lowerings.h"

namespace oplane::ops {
namespace {

constexpr uint16_t kUsual = kFunction | kMethod | kTakesLate;

constexpr const char* kMedian =
    "input: Tensor, *, dim?: Int, keepdim: Bool = false -> dim ? {values, indices} : Tensor";
constexpr const char* kQuantile =
    "input: Tensor, q: Tensor+Floats, *, dim?: Int, keepdim: Bool = false, interpolation: "
    "'linear'|'lower'|'higher'|'midpoint'|'nearest' = 'linear' -> Tensor";

constexpr Operator kOperators[] = {
    {.name = "sort",
     .signature = "input: Tensor, *, dim: Int = -1, descending: Bool = false, stable: Bool = false "
                  "-> {values, "
                  "indices}",
     .summary = "The elements in order along a dimension, and where each was. Always stable; NaN "
                "is largest.",
     .dtypes = kReals,
     .lower = sort,
     .traits = kUsual},
    {.name = "argsort",
     .signature = "input: Tensor, *, dim: Int = -1, descending: Bool = false, stable: Bool = false "
                  "-> Tensor",
     .summary = "The indices that sort along a dimension. Always stable; NaN is largest.",
     .dtypes = kReals,
     .lower = argsort,
     .traits = kUsual},
    {.name = "topk",
     .signature =
         "input: Tensor, k: Int, *, dim: Int = -1, largest: Bool = true, sorted: Bool = true -> "
         "{values, indices}",
     .summary = "The k largest or smallest elements along a dimension, in order. Ties go to the "
                "lower index.",
     .dtypes = kReals,
     .lower = topk,
     .traits = kUsual},
    {.name = "median",
     .signature = kMedian,
     .summary = "The middle element, or the lower of two; NaN if any is NaN.",
     .dtypes = kReals,
     .lower = median,
     .traits = kUsual},
    {.name = "quantile",
     .signature = kQuantile,
     .summary = "The value below which each fraction q of the elements lies; NaN if any is NaN. "
                "Only floats are interpolated.",
     .dtypes = kReals,
     .lower = quantile,
     .traits = kUsual,
     .max_ulp = 4},
    composite("nanmedian", kMedian, nanmedian, "The median, without NaN.", {.dtypes = kReals}),
    composite("nanquantile", kQuantile, nanquantile, "The quantiles, without NaN.",
              {.dtypes = kReals, .max_ulp = 4}),
    composite("kthvalue",
              "input: Tensor, k: Int, *, dim: Int = -1, keepdim: Bool = false -> {values, indices}",
              kthvalue, "The kth smallest element along a dimension, from 1. NaN is largest.",
              {.dtypes = kReals}),
    composite("mode", "input: Tensor, *, dim: Int = -1, keepdim: Bool = false -> {values, indices}",
              mode, "The least of the commonest elements along a dimension, and its last index.",
              {.dtypes = kReals}),

    composite("isin",
              "elements: Tensor, testElements: Tensor+Floats, *, assumeUnique: Bool = false, "
              "invert: Bool "
              "= false -> Tensor",
              isin, "Whether each element equals one of testElements.",
              {.dtypes = kReals, .rule = Rule::kPromote}),
    composite(
        "bucketize",
        "input: Tensor, boundaries: Tensor+Floats, *, outInt32: Bool = false, right: Bool = false "
        "-> Tensor",
        searchsorted, "searchsorted in a vector of boundaries.",
        {.dtypes = kReals,
         .rule = Rule::kPromote,
         .traits = kFunction | kTakesLate,
         .on_ai_core = never_on_ai_core}),
    composite("uniqueConsecutive",
              "input: Tensor, *, returnInverse: Bool = false, returnCounts: Bool = false, dim?: "
              "Int -> {values, inverseIndices if returnInverse, counts if returnCounts}",
              unique_consecutive,
              "The first of each run of equal elements, or of equal slices along dim.",
              {.dtypes = kReals}),
    {.name = "searchsorted",
     .signature = "sortedSequence: Tensor, input: Tensor, *, outInt32: Bool = false, right: Bool = "
                  "false, side?: 'left'|'right', sorter?: Tensor+Ints -> Tensor",
     .summary = "Where each value would go in a sorted row to keep it sorted.",
     .dtypes = kReals,
     .lower = searchsorted,
     .traits = kFunction | kTakesLate,
     .on_ai_core = never_on_ai_core,
     .rule = Rule::kPromote},
    {.name = "unique",
     .signature =
         "input: Tensor, *, sorted: Bool = true, returnInverse: Bool = false, returnCounts: Bool = "
         "false, dim?: Int, returnIndex: Bool = false -> {values, inverseIndices if returnInverse, "
         "counts if returnCounts, indices if returnIndex}",
     .summary = "The distinct elements, or slices along dim, in ascending order: a bare tensor, "
                "unless more "
                "is asked for. No NaN equals another.",
     .dtypes = kReals,
     .lower = unique,
     .traits = kFunction | kMethod | kTakesLate},
};

}  // namespace

OPLANE_FAMILY(sort, kOperators);

}  // namespace oplane::ops
