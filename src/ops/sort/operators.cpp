// Operators on the order of elements.
#include "ops/sort/lowerings.h"

namespace oplane::ops {
namespace {

constexpr uint16_t kUsual = kFunction | kMethod | kTakesLate;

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
     .signature =
         "input: Tensor, *, dim?: Int, keepdim: Bool = false -> dim ? {values, indices} : Tensor",
     .summary = "The middle element, or the lower of two; NaN if any is NaN.",
     .dtypes = kReals,
     .lower = median,
     .traits = kUsual},
    {.name = "quantile",
     .signature =
         "input: Tensor, q: Tensor+Floats, *, dim?: Int, keepdim: Bool = false, interpolation: "
         "'linear'|'lower'|'higher'|'midpoint'|'nearest' = 'linear' -> Tensor",
     .summary = "The value below which each fraction q of the elements lies; NaN if any is NaN. "
                "Only floats are interpolated.",
     .dtypes = kReals,
     .lower = quantile,
     .traits = kUsual,
     .max_ulp = 4},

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
         "false, dim?: Int -> {values, inverseIndices if returnInverse, counts if returnCounts}",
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
