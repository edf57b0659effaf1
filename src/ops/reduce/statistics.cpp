// Statistics that leave NaN out, and those of several variables.
#include <limits>

#include "kernels/primitives.h"
#include "ops/linalg/dense.h"
#include "ops/reduce/checked.h"
#include "ops/reduce/lowerings.h"
#include "ops/reduce/norm.h"
#include "ops/reduce/over.h"

namespace oplane::ops {
namespace {

using namespace kernels;

constexpr double kInfinity = std::numeric_limits<double>::infinity();
constexpr double kNan = std::numeric_limits<double>::quiet_NaN();

Value count_of_numbers(const Value& x, const Dims& dims) {
  const Value truths = x.is_number().to(DType::kInt32);
  return x.with(reduce(x.builder(), {kNonzeroCount, 0.0}, truths, dims)[0]).to(DType::kFloat64);
}

// How many times `count` the elements are that went into each of its results.
Value dilution(const Value& x, const Value& count) {
  return static_cast<double>(x.size()) / static_cast<double>(std::max<int64_t>(count.size(), 1)) / count;
}

// The mean with zeros for NaN cannot overflow where their sum would.
Value mean_of_numbers(const Value& x, const Dims& dims) {
  const Value count = count_of_numbers(x, dims);
  const Value diluted = x.with(mean(x.builder(), x.constant(0).unless(x.is_number(), x), dims));
  return diluted.to(DType::kFloat64) * dilution(x, count);
}

Results extreme_of_numbers(Builder& b, const Arguments& args, bool is_greatest) {
  const Value input = operand(b, args);
  const Over over(b, args);
  const auto extreme = is_greatest ? amax : amin;
  if (!kFloats.contains(input.dtype)) return {over.shaped(extreme(b, input, over.dims), input.dtype)};
  const Value x = input.widened();
  const Value filled = x.constant(is_greatest ? -kInfinity : kInfinity).unless(x.is_number(), x);
  const Value found = x.with(extreme(b, filled, over.dims));
  return {over.shaped(found.unless(count_of_numbers(x, over.dims).equals(0), kNan), input.dtype)};
}

// The variables of cov and corrcoef, as rows of floats.
Value variables_of(Builder& b, const Arguments& args) {
  const View input = of_rank(args, 0, "input", 2);
  return Value(b, raised_to(input, 2)).to(at_least_float(input.dtype)).widened();
}

Value weights_of(const Value& rows, const Arguments& args, const char* name, DTypeSet dtypes) {
  const Value weights = rows.with(raised_to(args.tensor(name, dtypes), 1)).to(real_of(rows.dtype));
  if (weights.shape != Dims{rows.shape[1]}) {
    refuse_shapes(args, "input", name, "a weight for each observation");
  }
  return checked(weights, weights >= 0, "a weight is negative or NaN; expected 0 or more");
}

Value total(const Value& x) {
  return x.with(sum(x.builder(), x, {static_cast<int64_t>(x.rank()) - 1}));
}

Results as_matrix_or_number(const Arguments& args, const Value& matrix) {
  const Value result = matrix.size() == 1 ? matrix.reshaped({}) : matrix;
  return result_in(at_least_float(args.input().dtype), result);
}

}  // namespace

Results nanmean(Builder& b, const Arguments& args) {
  const DType dtype = args.dtype_or("dtype", args.input().dtype);
  b.accept("dtype", dtype);
  const Over over(b, args);
  return {over.shaped(mean_of_numbers(operand(b, args, "input", dtype), over.dims), dtype)};
}

Results nanmax(Builder& b, const Arguments& args) { return extreme_of_numbers(b, args, true); }
Results nanmin(Builder& b, const Arguments& args) { return extreme_of_numbers(b, args, false); }

// Put in the place of each NaN, the mean adds nothing to the squares.
Results nanstd(Builder& b, const Arguments& args) {
  const Value input = operand(b, args);
  const Over over(b, args);
  const Value x = input.to(DType::kFloat64);
  const Value count = count_of_numbers(x, over.dims);
  const Value filled = mean_of_numbers(x, over.dims).unless(x.is_number(), x);
  const Reduction deviation = {.kernels = kVariance, .of_nothing = kNan, .correction = 0.0, .takes_root = true};
  const Value diluted = x.with(reduce(b, deviation, filled, over.dims)[0]);
  const Value freedom = count - args.real(args.has("correction") ? "correction" : "ddof");
  const Value result = (diluted * dilution(x, freedom).map(kSqrt)).unless(freedom.map(kLe, 0), kNan);
  return {over.shaped(result, at_least_float(input.dtype))};
}

Results var_mean(Builder& b, const Arguments& args) {
  return {var(b, args)[0], lower_mean(b, args)[0]};
}

Results std_mean(Builder& b, const Arguments& args) {
  return {deviation(b, args)[0], lower_mean(b, args)[0]};
}

Results cov(Builder& b, const Arguments& args) {
  const Value x = variables_of(b, args);
  Value weights = x.with(b.constant(1, real_of(x.dtype)).expand({x.shape[1]}));
  if (args.has("fweights")) weights = weights_of(x, args, "fweights", kIntegers);
  Value lost = weights.constant(args.real("correction"));
  if (args.has("aweights")) {
    const Value importance = weights_of(x, args, "aweights", kFloats);
    weights = weights * importance;
    lost = lost * total(weights * importance) / total(weights);
  }
  const Value centred = x - total(x * weights) / total(weights);
  const Value sums = x.with(product(b, centred * weights, transposed(centred.conj()), x.dtype));
  return as_matrix_or_number(args, sums / (total(weights) - lost).map(kMaximum, 0));
}

Results corrcoef(Builder& b, const Arguments& args) {
  const Value x = variables_of(b, args);
  const Value rough = x - mean(b, x, {1});
  const Value centred = rough - mean(b, rough, {1});
  const Value units = centred / vector_norm(b, centred, 2, {1});
  const Value cosines = x.with(product(b, units, transposed(units.conj()), x.dtype));
  return as_matrix_or_number(args, kFloats.contains(x.dtype) ? cosines.clamped(-1, 1) : cosines);
}

}  // namespace oplane::ops
