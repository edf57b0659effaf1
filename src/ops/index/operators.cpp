// Operators that read or write where indices or a mask say.
#include "ops/index/lowerings.h"

namespace oplane::ops {
namespace {

constexpr Composite kUpdating = {.traits = kFunction | kMethod | kInPlace};

constexpr Operator kOperators[] = {
    {.name = "index",
     .signature = "input: Tensor, index: String+Subscripts, *, tensors?: Tensor[] -> Tensor",
     .summary = "What NumPy's subscripts select: a view for basic ones such as '..., ::-1, 0:3', "
                "and a copy if there are arrays or tensors among them.",
     // As a view it is in every module, but its routines only in those that ask.
     .lower = is_asked_for("index") ? index : index_without_tensors,
     .traits = kMethod | kView | kTakesLate},
    {.name = "indexPut",
     .signature = "input: Tensor, index: String+Subscripts, values: Tensor+Values, *, accumulate: "
                  "Bool = false, tensors?: Tensor[] -> Tensor",
     .summary = "The tensor with values put, or added, where NumPy's subscripts say. Equal indices "
                "take effect in order.",
     .lower = index_put,
     .traits = kFunction | kMethod | kInPlace | kTakesLate},

    {.name = "indexSelect",
     .signature = "input: Tensor, dim: Int, index: Tensor+Ints -> Tensor",
     .summary = "The slices along a dimension that a vector of indices names.",
     .lower = index_select,
     .traits = kFunction | kMethod | kTakesLate},
    {.name = "gather",
     .signature = "input: Tensor, dim: Int, index: Tensor+Ints, *, sparseGrad?: Bool -> Tensor",
     .summary = "For each index, the element at that position along a dimension.",
     .lower = gather,
     .traits = kFunction | kMethod | kTakesLate},
    {.name = "scatter",
     .signature = "input: Tensor, dim: Int, index: Tensor+Ints, src: Tensor, *, reduce?: "
                  "'add'|'multiply' -> Tensor",
     .summary =
         "The tensor with each element of src put where its index says. The last of equal indices "
         "wins.",
     .lower = scatter,
     .traits = kFunction | kMethod | kInPlace},
    {.name = "scatterAdd",
     .signature = "input: Tensor, dim: Int, index: Tensor+Ints, src: Tensor -> Tensor",
     .summary = "The tensor with each element of src added where its index says, in order.",
     .lower = scatter_add,
     .traits = kFunction | kMethod | kInPlace},
    composite("scatterReduce",
              "input: Tensor, dim: Int, index: Tensor+Ints, src: Tensor, reduce: "
              "'sum'|'prod'|'mean'|'amax'|'amin', *, includeSelf: Bool = true -> Tensor",
              scatter_reduce, "The tensor with each element of src combined where its index says.",
              kUpdating),
    composite("indexAdd",
              "input: Tensor, dim: Int, index: Tensor+Ints, source: Tensor, *, alpha: Scalar = 1 "
              "-> Tensor",
              index_add,
              "The tensor with alpha times each slice of source added where its index says.",
              kUpdating),
    composite("indexCopy", "input: Tensor, dim: Int, index: Tensor+Ints, source: Tensor -> Tensor",
              index_copy, "The tensor with each slice of source put where its index says.",
              kUpdating),
    composite("indexFill", "input: Tensor, dim: Int, index: Tensor+Ints, value: Tensor -> Tensor",
              index_fill, "The tensor with one value in the slices that a vector of indices names.",
              kUpdating),
    composite("take", "input: Tensor, index: Tensor+Ints -> Tensor", take,
              "For each index, the element at that row-major position."),
    composite("takeAlongDim", "input: Tensor, indices: Tensor+Ints, *, dim?: Int -> Tensor",
              take_along_dim, "gather with broadcasting, or without dim in row-major order."),
    composite("repeatInterleave",
              "input: Tensor, repeats: Tensor+Ints, *, dim?: Int, outputSize?: Int+Total -> Tensor",
              repeat_interleave,
              "Each element, or each slice along a dimension, repeated in its place."),

    {.name = "maskedSelect",
     .signature = "input: Tensor, mask: Tensor -> Tensor",
     .summary = "The elements where the mask is true, in row-major order, as a 1-D tensor.",
     .lower = masked_select,
     .traits = kFunction | kMethod | kTakesLate},
    {.name = "nonzero",
     .signature = "input: Tensor, *, asTuple?: Bool -> asTuple ? Tensor[] : Tensor",
     .summary = "The int64 coordinates of the elements that are not zero: a row for each, or with "
                "asTuple a "
                "tensor per dimension.",
     .lower = nonzero,
     .traits = kFunction | kMethod | kTakesLate},
    {.name = "maskedScatter",
     .signature = "input: Tensor, mask: Tensor, source: Tensor -> Tensor",
     .summary = "The tensor with the elements of source, in order, wherever the mask is true.",
     .lower = masked_scatter,
     .traits = kFunction | kMethod | kInPlace},
};

}  // namespace

OPLANE_FAMILY(index, kOperators);

}  // namespace oplane::ops
