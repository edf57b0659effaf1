#include "kernels/elementwise.h"
#include "ops/family.h"

namespace oplane::families {
namespace {

Results complex(Builder& b, const Arguments& args) {
  const Term real = args.operand("real");
  const Term imag = args.operand("imag");
  const Term& decider = real.view != nullptr ? real : imag;
  const DType part = decider.view != nullptr ? decider.dtype() : DType::kFloat32;

  DType dtype = args.out_dtype().value_or(DType::kBool);
  dtype = args.dtype_or("dtype", kComplexes.contains(dtype) ? dtype : complex_of(part));
  if (!kComplexes.contains(dtype)) {
    fail(Status::kUnsupportedDType, "'dtype' is {}; expected {}", dtype, kComplexes);
  }
  b.accept(decider.name, part, dtype);
  if (imag.view != nullptr) require_dtype(imag, {part});
  return {b.cast(b.map(kernels::kComplex, part, {real, imag}), dtype)};
}

constexpr Operator kOperators[] = {
    elementwise("complex", "real: Tensor, imag: Tensor, *, dtype?: DType -> Tensor",
                kernels::kComplex, "Complex numbers from real and imaginary parts of one dtype.",
                {.dtypes = kFloats - DTypeSet{DType::kBFloat16},
                 .traits = kFunction | kTakesLate,
                 .lower = complex}),
};

}  // namespace

constinit const Family kComplex = kOperators;

}  // namespace oplane::families
