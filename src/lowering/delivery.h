#pragma once

#include "core/promotion.h"
#include "lowering/arguments.h"

namespace oplane {

// For an operator that computes in more bits than its `natural` result has: the dtype to narrow to.
// That is `out`'s, if it may take the result, which then does not overflow or round on its way.
inline DType delivered_dtype(const Arguments& arguments, DType natural) {
  const DType wanted = arguments.out_dtype().value_or(natural);
  return can_cast(natural, wanted) ? wanted : natural;
}

}  // namespace oplane
