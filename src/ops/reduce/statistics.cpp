// Statistics that leave NaN out, and those of several variables.
#include <limits>

#include "kernels/primitives.h"
#include "ops/index/indexing.h"
#include "ops/layout/slices.h"
#include "ops/linalg/dense.h"
#include "ops/reduce/checked.h"
#include "ops/reduce/lowerings.h"
#include "ops/reduce/over.h"

namespace oplane::ops {
namespace {

using namespace kernels;

constexpr DType kWide = DType::kFloat64;
constexpr double kNan = std::numeric_limits<double>::quiet_NaN();

// Integers keep their digits, which their deviations may need.
Value as_inexact(const Value& x) { return kIntegral.contains(x.dtype) ? x.to(kWide) : x.widened(); }

Value total(const Value& x, const Dims& dims) {
  return x.with(sum(x.builder(), x, dims)).to(wide_of(x.dtype));
}

// Powers of 4 that bring the greatest magnitude along `dims` near 1.
Value scales_for(const Value& x, const Dims& dims) {
  const Value greatest = x.with(reduce(x.builder(), {kGreatest, 1.0}, x.abs(), dims)[0]);
  const double limit = greatest.dtype == kWide ? 511 : 63;
  return ((greatest.map(kLog2) * -0.5).clamped(-limit, limit).map(kTrunc) * 2).map(kExp2);
}

// Weighted observations along some dimensions, at a scale where no sum of their products overflows
// or underflows. Those without weight must be 0.
struct Sample {
  Sample(const Value& observations, const Value& weighted_by, const Dims& along)
      : dims(along),
        scales(scales_for(observations, dims)),
        values(observations * scales),
        weights(weighted_by.to(scales.dtype)),
        size(total(weighted_by, dims)) {}

  // Of the observations that are not NaN.
  static Sample of_numbers(const Value& x, const Dims& dims) {
    const Value is_number = x.is_number();
    return {x.constant(0).unless(is_number, x), is_number.to(real_of(x.dtype)), dims};
  }

  // The second pass removes the mean's rounding, which is not small beside a small spread.
  Value deviations() const {
    const auto centred = [&](const Value& x) {
      return x - (total(x * weights, dims) / size).to(x.dtype);
    };
    return centred(centred(values));
  }

  // Of each two rows' deviations.
  Value products() const {
    const Value rows = deviations();
    return rows.with(product(rows.builder(), rows * weights, transposed(rows.conj()), rows.dtype))
        .to(wide_of(rows.dtype));
  }

  Dims dims;
  Value scales;
  Value values;
  Value weights;
  Value size;
};

Results extreme_of_numbers(Builder& b, const Arguments& args, const ReduceKernels& of_floats,
                           const ReduceKernels& of_integers) {
  const View input = args.input();
  const Over over(b, args);
  const ReduceKernels& kernels = kFloats.contains(input.dtype) ? of_floats : of_integers;
  return {over.shaped(reduce(b, {kernels}, input, over.dims)[0], input.dtype)};
}

// Of the numbers along `dims`, with their count as the divisor.
Value deviation_of_numbers(const Value& x, const Dims& dims) {
  Builder& b = x.builder();
  if (kIntegral.contains(x.dtype)) {
    const Reduction deviation = {
        .kernels = kVariance, .of_nothing = kNan, .correction = 0.0, .takes_root = true};
    return x.with(reduce(b, deviation, x.to(kWide), dims)[0]);
  }
  if (x.dtype == DType::kFloat32)
    return x.with(reduce(b, {kVarianceOfNumbers, kNan}, x, dims)[0]).map(kSqrt);
  const Sample sample = Sample::of_numbers(x, dims);
  const Value deviations = sample.deviations() * sample.weights;
  const Value squares = total(deviations * deviations.conj(), dims).to(kWide);
  return (squares / sample.size).map(kSqrt) / sample.scales;
}

// The variables of cov and corrcoef, as rows.
Value variables_of(Builder& b, const Arguments& args) {
  return as_inexact({b, raised_to(of_rank(args, 0, "input", 2), 2)});
}

Value equal_weights(const Value& rows) {
  return rows.with(rows.builder().constant(1, kWide).expand({1, rows.shape[1]}));
}

// A row of factors for the `weights` so far.
Value factors_of(const Value& weights, const Arguments& args, const char* name, DTypeSet dtypes) {
  const Value given = weights.with(args.tensor(name, dtypes));
  if (raised_to(given, 1).shape != Dims{weights.size()}) {
    refuse_shapes(args, "input", name, "a weight for each observation");
  }
  const Value row = given.reshaped(weights.shape).to(kWide);
  return checked(row, row >= 0 && total(weights * row, {1}) > 0,
                 "'fweights' or 'aweights' is negative, NaN or all 0; expected a positive total");
}

// With 0 for what has no weight, and for constant rows, whose weighted mean would be rounded.
Value varying_part(const Value& rows, const Value& weights) {
  Builder& b = rows.builder();
  const View heaviest = reduce(b, {kIndexedGreatest, {}, false, true}, weights, {1})[0];
  const Value counts = weights > 0;
  return rows * (counts && any(b, counts && rows.map(kNe, selected(b, rows, 1, heaviest)), {1}));
}

// The product of each two of a column's elements.
Value pairs_of(const Value& column) { return column * transposed(column); }

Results as_matrix_or_number(const Arguments& args, const Value& matrix) {
  const Value result = matrix.size() == 1 ? matrix.reshaped({}) : matrix;
  return result_in(at_least_float(args.input().dtype), result);
}

}  // namespace

Results nanmean(Builder& b, const Arguments& args) {
  const Value input(b, accumulated_input(b, args));
  b.accept("dtype", input.dtype);
  const Over over(b, args);
  if (compute_type_of(input.dtype) == DType::kFloat32) {
    return {over.shaped(reduce(b, {kMeanOfNumbers, kNan}, input, over.dims)[0], input.dtype)};
  }
  const Sample sample = Sample::of_numbers(input.widened(), over.dims);
  return {over.shaped(total(sample.values, over.dims) / sample.size / sample.scales, input.dtype)};
}

Results nanmax(Builder& b, const Arguments& args) {
  return extreme_of_numbers(b, args, kGreatestNumber, kGreatest);
}
Results nanmin(Builder& b, const Arguments& args) {
  return extreme_of_numbers(b, args, kLeastNumber, kLeast);
}

Results nanstd(Builder& b, const Arguments& args) {
  if (args.has("correction") && args.real("ddof") != 0) {
    fail(Status::kInvalidArgument, "'ddof' and 'correction' are both given; expected one");
  }
  const Value input(b, accumulated_input(b, args));
  const Over over(b, args);
  Value result = deviation_of_numbers(input.widened(), over.dims);
  if (const double lost = args.real(args.has("correction") ? "correction" : "ddof"); lost != 0) {
    const Value count = total(input.widened().is_number().to(kWide), over.dims);
    result = (result * (count / (count - lost)).map(kSqrt)).unless(count.map(kLe, lost), kNan);
  }
  return {over.shaped(result, real_of(at_least_float(input.dtype)))};
}

Results var_mean(Builder& b, const Arguments& args) {
  return {var(b, args)[0], lower_mean(b, args)[0]};
}

Results std_mean(Builder& b, const Arguments& args) {
  return {deviation(b, args)[0], lower_mean(b, args)[0]};
}

Results cov(Builder& b, const Arguments& args) {
  Value x = variables_of(b, args);
  Value weights = equal_weights(x);
  Value lost = weights.constant(args.real("correction"));
  if (args.has("fweights")) weights = factors_of(weights, args, "fweights", kIntegers);
  if (args.has("aweights")) {
    const Value given = factors_of(weights, args, "aweights", kFloats);
    const Value importance = given * scales_for(given, {1});
    weights = weights * importance;
    lost = lost * total(weights * importance, {1}) / total(weights, {1});
  }
  if ((args.has("fweights") || args.has("aweights")) && !x.empty()) x = varying_part(x, weights);
  const Sample sample(x, weights, {1});
  // The product of two scales may be out of range, but not its root.
  const Value root = pairs_of(sample.scales.map(kSqrt));
  return as_matrix_or_number(
      args, sample.products() / (sample.size - lost).map(kMaximum, 0) / root / root);
}

Results corrcoef(Builder& b, const Arguments& args) {
  const Value x = variables_of(b, args);
  const Value products = Sample(x, equal_weights(x), {1}).products();
  const Value squares = x.with(diagonal_of(products, 0, 0, 1)).to(kWide).trailed(1);
  const Value cosines = products / pairs_of(squares).map(kSqrt);
  return as_matrix_or_number(args, kFloats.contains(x.dtype) ? cosines.clamped(-1, 1) : cosines);
}

}  // namespace oplane::ops
