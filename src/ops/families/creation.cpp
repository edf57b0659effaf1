#include "ops/family.h"

namespace oplane::families {
namespace {

// The `dtype` option, or else that of `out`.
DType chosen_dtype(const Arguments& args, DType fallback) {
  return args.dtype_or("dtype", args.out_dtype().value_or(fallback));
}

Results empty(Builder& b, const Arguments& args) {
  return {b.temporary(chosen_dtype(args, DType::kFloat32), args.ints("shape"))};
}

Results filled(Builder& b, const Arguments& args, const Term& value, DType fallback) {
  return {b.full(args.ints("shape"), value, chosen_dtype(args, fallback))};
}

Results zeros(Builder& b, const Arguments& args) { return filled(b, args, 0, DType::kFloat32); }

Results ones(Builder& b, const Arguments& args) { return filled(b, args, 1, DType::kFloat32); }

Results full(Builder& b, const Arguments& args) {
  return filled(b, args, args.operand("value"), args.literal_dtype("value"));
}

constexpr const char* kOfShape = "shape: Ints, *, dtype?: DType -> Tensor";

constexpr Operator kOperators[] = {
    {"empty", kOfShape, "An uninitialised tensor, float32 by default.", kAllDTypes, empty,
     kFunction},
    {"zeros", kOfShape, "A tensor of zeros, float32 by default.", kAllDTypes, zeros, kFunction},
    {"ones", kOfShape, "A tensor of ones, float32 by default.", kAllDTypes, ones, kFunction},
    {"full", "shape: Ints, value: Scalar, *, dtype?: DType -> Tensor",
     "A tensor of one value, which also gives the default dtype.", kAllDTypes, full, kFunction},
};

}  // namespace

constinit const Family kCreation = kOperators;

}  // namespace oplane::families
