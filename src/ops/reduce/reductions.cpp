#include <limits>

#include "kernels/primitives.h"
#include "ops/elementwise/closeness.h"
#include "ops/reduce/lowerings.h"
#include "ops/reduce/norm.h"
#include "ops/reduce/over.h"

namespace oplane::ops {
namespace {

Results accumulate(Builder& b, const Arguments& args, const Reduction& reduction,
                   const View& input) {
  const Over over(b, args);
  return {over.shaped(reduce(b, reduction, input, over.dims)[0], accumulated_dtype(args))};
}

// `unbiased` is an older way to say a correction of 1 or 0.
double correction_of(const Arguments& args) {
  const double correction = args.real("correction");
  if (!args.has("unbiased")) return correction;
  const double implied = args.flag("unbiased") ? 1 : 0;
  if (correction != 1 && correction != implied) {
    fail(Status::kInvalidArgument, "'correction' is {}; expected {} or none beside 'unbiased'",
         correction, implied);
  }
  return implied;
}

Results spread(Builder& b, const Arguments& args, bool takes_root) {
  const View input = args.input();
  const Over over(b, args);
  const Reduction reduction = {.kernels = kernels::kVariance,
                               .of_nothing = std::numeric_limits<double>::quiet_NaN(),
                               .correction = correction_of(args),
                               .takes_root = takes_root};
  const DType part = real_of(input.dtype);
  const DType dtype = widened_for_out(args, part);
  const auto of_real_part = [&](const View& x) {
    return reduce(b, reduction, b.cast(b.cast(x, part), dtype), over.dims)[0];
  };
  View result = of_real_part(input);
  if (kComplexes.contains(input.dtype)) {
    // Unlike views of the parts, casts fuse with what computes the input.
    const View other = of_real_part(b.map(kernels::kMul, {input, Scalar(0.0, 1.0)}));
    const View total = b.map(kernels::kAdd, {result, other});
    if (!takes_root) return {over.shaped(total, dtype)};
    // To hypot an infinity hides a NaN.
    result =
        b.map(kernels::kWhere, total.dtype,
              {b.map(kernels::kIsNan, {total}), total, b.map(kernels::kHypot, {result, other})});
  }
  return {over.shaped(result, dtype)};
}

// The values, the indices or both.
Results extreme(Builder& b, const Arguments& args, const Reduction& reduction) {
  const View input = args.input();
  const Over over(b, args);
  Results results = reduce(b, reduction, input, over.dims);
  if (reduction.gives_values) results[0] = over.shaped(results[0], input.dtype);
  if (reduction.gives_indices) results.back() = over.shaped(results.back(), DType::kInt64);
  return results;
}

constexpr DTypeSet kCounted = {DType::kInt32, DType::kFloat32};

View nonzero_count(Builder& b, const View& x, const Dims& dims) {
  const View words =
      kCounted.contains(x.dtype) ? x : b.cast(b.cast(x, DType::kBool), DType::kInt32);
  return reduce(b, {kernels::kNonzeroCount, 0.0}, words, dims)[0];
}

Results truth(Builder& b, const Arguments& args, bool needs_all) {
  const View input = args.input();
  const Over over(b, args, false);
  const DType dtype = input.dtype == DType::kUInt8 ? input.dtype : DType::kBool;
  if (!kCounted.contains(input.dtype) || input.late) {
    return {over.shaped((needs_all ? all : any)(b, input, over.dims), dtype)};
  }
  // Counting words is quicker than packing them into bools.
  const View count = nonzero_count(b, input, over.dims);
  const int64_t length = input.size() / std::max<int64_t>(count.size(), 1);
  return {
      over.shaped(needs_all ? b.map(kernels::kEq, count.dtype, {count, length}) : count, dtype)};
}

View everywhere(Builder& b, const View& truths) {
  const Dims dims = Dims::ascending(truths.rank());
  return without_dims(all(b, truths, dims), dims);
}

}  // namespace

Results lower_sum(Builder& b, const Arguments& args) {
  return accumulate(b, args, {kernels::kSum, 0.0}, accumulated_input(b, args));
}

Results prod(Builder& b, const Arguments& args) {
  const View input = accumulated_input(b, args);
  const Over over(b, args);
  const auto dim = static_cast<size_t>(over.dims.size() == 1 ? over.dims[0] : 0);
  // So few float32 factors stay within float64's range, and need no exponent of their own.
  const bool is_short = input.dtype == DType::kFloat32 && over.dims.size() == 1 && !input.late &&
                        input.shape[dim] >= 2 && input.shape[dim] <= 4;
  if (!is_short) return accumulate(b, args, {kernels::kProduct, 1.0}, input);
  View product = input.select(dim, 0);
  for (int64_t i = 1; i < input.shape[dim]; ++i) {
    product = b.map(kernels::kMul, DType::kFloat64, {product, input.select(dim, i)});
  }
  return {over.shaped(product.unsqueeze(dim), accumulated_dtype(args))};
}

Results nansum(Builder& b, const Arguments& args) {
  const View input = args.input();
  if (kIntegral.contains(input.dtype)) return lower_sum(b, args);
  const View x = b.widen(input);
  const View numbers = b.map(kernels::kWhere, x.dtype, {b.map(kernels::kEq, {x, x}), x, 0});
  const DType dtype = args.dtype_or("dtype", widened_for_out(args, x.dtype));
  return accumulate(b, args, {kernels::kSum, 0.0}, b.cast(numbers, dtype));
}

Results lower_mean(Builder& b, const Arguments& args) {
  b.accept(args.has("dtype") ? "dtype" : "input", args.dtype_or("dtype", args.input().dtype));
  const View input = accumulated_input(b, args);
  const Over over(b, args);
  return {over.shaped(mean(b, input, over.dims), input.dtype)};
}

Results var(Builder& b, const Arguments& args) { return spread(b, args, false); }
Results deviation(Builder& b, const Arguments& args) { return spread(b, args, true); }

Results lower_amax(Builder& b, const Arguments& args) {
  return extreme(b, args, {kernels::kGreatest});
}

Results lower_amin(Builder& b, const Arguments& args) {
  return extreme(b, args, {kernels::kLeast});
}

Results aminmax(Builder& b, const Arguments& args) {
  return {lower_amin(b, args)[0], lower_amax(b, args)[0]};
}

Results max(Builder& b, const Arguments& args) {
  if (!args.has("dim")) return lower_amax(b, args);
  return extreme(b, args, {.kernels = kernels::kIndexedGreatest, .gives_indices = true});
}

Results min(Builder& b, const Arguments& args) {
  if (!args.has("dim")) return lower_amin(b, args);
  return extreme(b, args, {.kernels = kernels::kIndexedLeast, .gives_indices = true});
}

Results argmax(Builder& b, const Arguments& args) {
  return extreme(b, args, {kernels::kIndexedGreatest, {}, false, true});
}

Results argmin(Builder& b, const Arguments& args) {
  return extreme(b, args, {kernels::kIndexedLeast, {}, false, true});
}

Results lower_all(Builder& b, const Arguments& args) { return truth(b, args, true); }
Results lower_any(Builder& b, const Arguments& args) { return truth(b, args, false); }

Results count_nonzero(Builder& b, const Arguments& args) {
  const Over over(b, args);
  return {over.shaped(nonzero_count(b, args.input(), over.dims), DType::kInt64)};
}

Results norm(Builder& b, const Arguments& args) {
  const DType dtype = norm_dtype(args);
  const Over over(b, args);
  const char* const order = args.has("ord") ? "ord" : "p";
  const double p = args.scalars(order).empty() ? 2 : args.real(order);
  const View x = b.cast(args.input(), compute_type_of(dtype));
  const View result = p == 0 ? nonzero_count(b, x, over.dims) : vector_norm(b, x, p, over.dims);
  return {over.shaped(result, real_of(dtype))};
}

Results logsumexp(Builder& b, const Arguments& args) {
  const DType dtype = widened_for_out(args, at_least_float(args.input().dtype));
  const Over over(b, args);
  const View x = b.cast(args.input(), compute_type_of(dtype));
  const View reals = b.cast(x, real_of(x.dtype));
  const View greatest = reduce(b, {kernels::kGreatest, 0.0}, reals, over.dims)[0];
  const View shift =
      b.map(kernels::kWhere, greatest.dtype, {b.map(kernels::kIsInf, {greatest}), 0, greatest});
  const View powers = b.map(kernels::kExp, {b.map(kernels::kSub, {x, shift})});
  const View log_sum = b.map(kernels::kLog, {sum(b, powers, over.dims)});
  return {over.shaped(b.map(kernels::kAdd, {log_sum, shift}), dtype)};
}

Results equal(Builder& b, const Arguments& args) {
  const View input = args.input();
  const View other = args.tensor("other");
  if (input.shape != other.shape) return {b.constant(false, DType::kBool)};
  return {everywhere(b, b.map(kernels::kEq, {input, other}))};
}

Results allclose(Builder& b, const Arguments& args) { return {everywhere(b, is_close(b, args))}; }

}  // namespace oplane::ops
