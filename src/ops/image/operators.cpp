// Operators on images and boxes.
#include "kernels/image/nms.h"
#include "ops/image/lowerings.h"

namespace oplane::ops {
namespace {

bool suppresses_on_ai_core(DType dtype) { return kernels::has_vector_nms(compute_type_of(dtype)); }

constexpr Operator kOperators[] = {
    {.name = "interpolate",
     .signature =
         "input: Tensor, *, size?: Ints, scaleFactor?: Floats, "
         "mode: 'nearest'|'nearest-exact'|'area'|'linear'|'bilinear'|'bicubic'|'trilinear' = "
         "'nearest', "
         "alignCorners: Bool = false, recomputeScaleFactor: Bool = false, antialias: Bool = false "
         "-> Tensor",
     .summary = "Resizes the dimensions that follow the batch and the channels. Modes other than "
                "the nearest ones take floats and uint8.",
     .lower = interpolate,
     .traits = kFunction | kErrorGrows | kMethod,
     .max_ulp = 4},

    {.name = "nms",
     .signature = "boxes: Tensor, scores: Tensor, iouThreshold: Float -> Tensor",
     .summary = "The int64 indices, best first, of the (x1, y1, x2, y2) boxes that non-maximum "
                "suppression keeps.",
     .dtypes = kFloats,
     .lower = nms,
     .traits = kFunction | kTakesLate,
     .on_ai_core = suppresses_on_ai_core,
     .rule = Rule::kOwn},
    {.name = "batchedNms",
     .signature = "boxes: Tensor, scores: Tensor, idxs: Tensor+Ints, iouThreshold: Float -> Tensor",
     .summary = "Non-maximum suppression within each of the categories that `idxs` gives.",
     .dtypes = kFloats,
     .lower = nms,
     .traits = kFunction | kTakesLate,
     .on_ai_core = suppresses_on_ai_core,
     .rule = Rule::kOwn},
};

}  // namespace

OPLANE_FAMILY(image, kOperators);

}  // namespace oplane::ops
