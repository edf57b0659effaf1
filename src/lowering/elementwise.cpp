#include "lowering/elementwise.h"

#include <cmath>

#include "core/error.h"
#include "lowering/arguments.h"
#include "lowering/builder.h"
#include "lowering/kernel_lookup.h"

namespace oplane {

DType promote(Builder& builder, List<Term> operands) {
  const Operator& op = builder.op();
  const DType dtype = result_type(operands);
  if (!op.dtypes.contains(dtype)) {
    std::string list;
    for (const Term& term : operands) {
      if (category_of(term.dtype()) == category_of(dtype)) require_dtype(term, op.dtypes);
      append_item(list, format("'{}' ({})", term.name, term.dtype()), " and ");
    }
    fail(Status::kUnsupportedDType, "{} promote to {}; expected {}", list, dtype, op.dtypes);
  }
  builder.accept(operands.front().name, dtype);
  return op.working_dtype(dtype);
}

View map_promoted(Builder& builder, std::vector<Term> operands) {
  const DType promoted = promote(builder, operands);
  DType dtype = promoted;
  for (Term& term : operands) {
    if (builder.op().rule != Rule::kCompare || term.fits(promoted)) continue;
    // It lies beyond every value of the dtype, and so compares with them as an infinity does.
    term = std::copysign(HUGE_VAL, term.scalar().real());
    dtype = DType::kFloat32;
  }
  return builder.map(*builder.op().primitive, dtype, operands);
}

Results lower_elementwise(Builder& builder, const Arguments& arguments) {
  return {map_promoted(builder, arguments.operands())};
}

Results lower_or_keep(Builder& builder, const Arguments& arguments) {
  const DType dtype = promote(builder, arguments.operands());
  if (find_kernel(*builder.op().primitive, dtype) == nullptr) return {arguments.input()};
  return lower_elementwise(builder, arguments);
}

}  // namespace oplane
