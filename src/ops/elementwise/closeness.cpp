#include "ops/elementwise/closeness.h"

#include <algorithm>
#include <cfloat>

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

// No float holds these integers, so their distance is found first.
View are_integers_close(Builder& b, const View& x, const View& y, double rtol, double atol) {
  using namespace kernels;
  constexpr DType kWide = DType::kFloat64;
  const View distance =
      b.map(kSub, DType::kUInt64, {b.map(kMaximum, {x, y}), b.map(kMinimum, {x, y})});
  const View relative = b.map(kMul, {b.map(kAbs, kWide, {y}), std::min(rtol, DBL_MAX)});
  return b.map(kLe, kWide, {distance, b.map(kAdd, {relative, atol})});
}

}  // namespace

View is_close(Builder& b, const Arguments& args) {
  using namespace kernels;
  const DType dtype = promote(b, args.operands());
  const double rtol = tolerance(args, "rtol");
  const double atol = tolerance(args, "atol");
  const std::vector<View> both =
      b.broadcast({b.cast(args.operand("input"), dtype), b.cast(args.operand("other"), dtype)});
  const bool is_wide_integer = kIntegers.contains(dtype) && width_of(dtype) >= 4;
  if (is_wide_integer && width_of(dtype) == 8) {
    return are_integers_close(b, both[0], both[1], rtol, atol);
  }
  const DType wide = is_wide_integer ? DType::kFloat64 : compute_type_of(at_least_float(dtype));
  const View x = b.cast(both[0], wide);
  const View y = b.cast(both[1], wide);

  const View close = b.map(kIsClose, wide, {x, y, rtol, atol});
  if (!args.flag("equalNan")) return close;
  return b.map(kLogicalOr, {close, b.map(kLogicalAnd, {b.map(kNe, {x, x}), b.map(kNe, {y, y})})});
}

}  // namespace oplane
