#include "kernels/primitives.h"

#include "lowering/complex_parts.h"
#include "ops/elementwise/lowerings.h"

namespace oplane::ops {
namespace {

// Whether strides that count whole pairs can describe it.
bool has_adjacent_pairs(const View& view) {
  const size_t last = view.rank() - 1;
  for (size_t dim = 0; dim < last; ++dim) {
    if (view.shape[dim] > 1 && view.strides[dim] % 2 != 0) return false;
  }
  return view.strides[last] == 1;
}

}  // namespace

Results complex(Builder& b, const Arguments& args) {
  const Term real = args.operand("real");
  const Term imag = args.operand("imag");
  const Term& decider = real.view != nullptr ? real : imag;
  const DType part = decider.view != nullptr ? decider.dtype() : conventions.default_float;

  DType dtype = args.out_dtype().value_or(DType::kBool);
  dtype = args.dtype_or("dtype", kComplexes.contains(dtype) ? dtype : complex_of(part));
  if (!kComplexes.contains(dtype)) {
    fail(Status::kUnsupportedDType, "'dtype' is {}; expected {}", dtype, kComplexes);
  }
  b.accept(decider.name, part, dtype);
  if (imag.view != nullptr) require_dtype(imag, {part});
  return {b.cast(b.map(kernels::kComplex, part, {real, imag}), dtype)};
}

Results real(Builder& /*b*/, const Arguments& args) {
  const View input = args.input();
  return {kComplexes.contains(input.dtype) ? real_part(input) : input};
}

Results imag(Builder& /*b*/, const Arguments& args) { return {imag_part(args.input())}; }

Results view_as_real(Builder& /*b*/, const Arguments& args) { return {as_pairs(args.input())}; }

Results view_as_complex(Builder& b, const Arguments& args) {
  const View input = args.input();
  const size_t last = input.rank() - 1;
  if (input.rank() > 0) input.require_known_size(last);
  if (input.rank() == 0 || input.shape[last] != 2) {
    fail(Status::kShapeMismatch, "'input' has shape {}; expected a last dimension of 2",
         input.shape);
  }
  View view = (has_adjacent_pairs(input) ? input : b.clone(input)).select(last, 0);
  view.dtype = complex_of(input.dtype);
  for (int64_t& stride : view.strides) stride /= 2;
  return {view};
}

}  // namespace oplane::ops
