#include "ops/reduce/norm.h"

#include <cfloat>
#include <cmath>

#include "core/error.h"
#include "kernels/primitives.h"
#include "lowering/arguments.h"
#include "lowering/complex_parts.h"
#include "ops/reduce/reduce.h"
#include "simd/math/exact.h"

namespace oplane {
namespace {

using namespace kernels;

constexpr DType kWide = DType::kFloat64;

// The size whose p-th power is the largest, but finite and not 0.
View dominant(Builder& b, const View& sizes, double p, const Dims& dims) {
  const View found = reduce(b, {p > 0 ? kGreatest : kLeast, 1.0}, sizes, dims)[0];
  return b.map(kClampOrNan, kWide, {found, DBL_TRUE_MIN, DBL_MAX});
}

// total^(1 / p). The logarithm of the total magnifies the rounding of 1 / p, so that is put back.
View root(Builder& b, const View& total, double p) {
  const double exponent = 1 / p;
  const View rough = b.map(kPow, {total, exponent});
  const auto [product, error] = simd::exact_product(exponent, p);
  const double residue = ((1 - product) - error) / p;
  // Where it is large, or NaN, `p` is so extreme that the root is 0, 1 or infinite.
  if (residue == 0 || !(std::abs(residue) < 0x1p-20)) return rough;
  const View finite = b.map(kClampOrNan, kWide, {total, DBL_MIN, DBL_MAX});
  return b.map(kMul, {rough, b.map(kPow, {finite, residue})});
}

// Powers are taken in float64, where they add nothing to the error of a float32.
View norm_of_sizes(Builder& b, const View& sizes, double p, const Dims& dims) {
  if (p == 1) return sum(b, sizes, dims);
  const auto unscaled = [&](const View& x) {
    return root(b, sum(b, b.map(kPow, kWide, {x, p}), dims), p);
  };
  // Up to this power, every size stays far inside the range.
  const double highest_safe = sizes.dtype == kWide ? 0.5 : 6;
  if (std::abs(p) <= highest_safe) return unscaled(sizes);
  const View unit = dominant(b, sizes, p, dims);
  return b.map(kMul, {unscaled(b.map(kDiv, kWide, {sizes, unit})), unit});
}

// A modulus can overflow, or be rounded to the few digits of a subnormal, where the norm would not.
View norm_of_complex128(Builder& b, const View& z, double p, const Dims& dims) {
  const View size = dominant(b, b.map(kAbs, {z}), p, dims);
  const View unless_tiny = b.map(kWhere, kWide, {b.map(kLt, {size, DBL_MAX}), 1, 0.5});
  const View scale = b.map(kWhere, kWide, {b.map(kLt, {size, DBL_MIN}), 0x1p54, unless_tiny});
  const View sizes =
      b.map(kHypot, {b.map(kMul, {real_part(z), scale}), b.map(kMul, {imag_part(z), scale})});
  return b.map(kDiv, {norm_of_sizes(b, sizes, p, dims), scale});
}

}  // namespace

DType norm_dtype(const Arguments& args) {
  const DType given = args.input().dtype;
  const DType dtype =
      args.dtype_or("dtype", promote_types(given, widened_for_out(args, real_of(given))));
  if (category_of(dtype) == category_of(given) && promote_types(dtype, given) == dtype)
    return dtype;
  fail(Status::kUnsupportedDType, "'dtype' is {}; expected {} or a wider dtype of its kind", dtype,
       given);
}

View vector_norm(Builder& b, const View& x, double p, const Dims& dims) {
  const bool is_complex = kComplexes.contains(x.dtype);
  if (p == 2) {
    const Reduction euclidean = {
        .kernels = kSum, .of_nothing = 0.0, .squares = true, .takes_root = true};
    const View of_parts = reduce(b, euclidean, x, dims)[0];
    return is_complex ? b.map(kAbs, {of_parts}) : of_parts;
  }
  if (std::isinf(p)) return (p > 0 ? amax : amin)(b, b.map(kAbs, {x}), dims);
  if (x.dtype == DType::kComplex128) return norm_of_complex128(b, x, p, dims);
  return norm_of_sizes(b, b.map(kAbs, is_complex ? DType::kComplex128 : x.dtype, {x}), p, dims);
}

}  // namespace oplane
