#include "ops/elementwise/closeness.h"

#include "core/error.h"
#include "kernels/primitives.h"
#include "lowering/arguments.h"
#include "lowering/builder.h"
#include "lowering/elementwise.h"

namespace oplane {
namespace {

double tolerance(const Arguments& args, const char* name) {
  const double value = args.real(name);
  if (value >= 0) return value;
  fail(Status::kInvalidArgument, "'{}' is {}; expected 0 or more", name, value);
}

}  // namespace

View is_close(Builder& b, const Arguments& args) {
  using namespace kernels;
  const DType dtype = promote(b, args.operands());
  const double rtol = tolerance(args, "rtol");
  const double atol = tolerance(args, "atol");
  const std::vector<View> both =
      b.broadcast({b.cast(args.operand("input"), dtype), b.cast(args.operand("other"), dtype)});
  const DType wide = compute_type_of(at_least_float(dtype));
  const View x = b.cast(both[0], wide);
  const View y = b.cast(both[1], wide);

  const View close = b.map(kIsClose, wide, {x, y, rtol, atol});
  if (!args.flag("equalNan")) return close;
  return b.map(kLogicalOr, {close, b.map(kLogicalAnd, {b.map(kNe, {x, x}), b.map(kNe, {y, y})})});
}

}  // namespace oplane
