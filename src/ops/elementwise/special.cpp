#include "kernels/primitives.h"

#include "ops/elementwise/lowerings.h"

namespace oplane::ops {

Results gelu(Builder& b, const Arguments& args) {
  const Term input = args.operand("input");
  const bool is_exact = args.choice("approximate") == 0;
  return {b.map(is_exact ? kernels::kGelu : kernels::kGeluTanh, promote(b, {input}), {input})};
}

}  // namespace oplane::ops
