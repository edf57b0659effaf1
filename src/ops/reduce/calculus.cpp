// Differences, slopes, integrals and interpolation of sampled functions. All but the differences
// are computed in double precision, and rounded once.
#include "ops/reduce/calculus.h"

#include <cmath>

#include "kernels/primitives.h"
#include "ops/index/indexing.h"
#include "ops/layout/concatenation.h"
#include "ops/linalg/dense.h"
#include "ops/reduce/lowerings.h"
#include "ops/reduce/reduce.h"
#include "ops/reduce/scans.h"
#include "ops/sort/order.h"
#include "ops/sort/search.h"

namespace oplane::ops {
namespace {

using namespace kernels;

constexpr DType kWide = DType::kFloat64;

// 1, or a half where the way between two numbers overflows. Halving all would round subnormals.
Value shrinkage(const Value& from, const Value& to) {
  return 1 - (to - from).abs().map(kIsInf).to(kWide) * 0.5;
}

// From each sample to the one so many `steps` on. Only double precision needs guards against
// overflow.
Value chords_of(const Value& f, size_t dim, int64_t steps, const Value& runs) {
  const Value from = f.trimmed(dim, 0, steps).to(wide_of(f.dtype));
  const Value to = f.trimmed(dim, steps, 0);
  if (f.dtype != from.dtype) return (to - from) / runs;
  const Value scale = shrinkage(from, to);
  return (to * scale - from * scale) / (runs * scale);
}

Value mixed(const Value& from, const Value& to, const Value& share) {
  return from.with(from.builder().map(kLerp, {from, to, share}));
}

// Of `f` along `dim`. `gaps` lie between its samples, and broadcast over it.
Value slopes_of(const Value& f, size_t dim, const Value& gaps, bool is_even, int64_t order) {
  const Value chords = chords_of(f, dim, 1, gaps);
  const Value before = gaps.trimmed(dim, 0, 1);
  const Value span = before + gaps.trimmed(dim, 1, 0);
  const Value inner =
      is_even ? chords_of(f, dim, 2, span)
              : mixed(chords.trimmed(dim, 0, 1), chords.trimmed(dim, 1, 0), before / span);
  const auto at_end = [&](bool is_last) {
    const auto nearest = [&](const Value& x, int64_t skipped) {
      return x.with(x.narrow(dim, is_last ? x.shape[dim] - 1 - skipped : skipped, 1));
    };
    const auto chord = [&](int64_t skipped) {
      const int64_t first = is_last ? f.shape[dim] - 2 - skipped : skipped;
      return chords_of(f.with(f.narrow(dim, first, 2)), dim, 1, nearest(gaps, skipped));
    };
    return order == 1 ? chord(0) : mixed(chord(0), chord(1), -nearest(gaps, 0) / nearest(span, 0));
  };
  return f.with(concatenated(f.builder(), {at_end(false), inner, at_end(true)}, dim));
}

// Between the samples `y` along `dim`.
Value widths_of(const Arguments& args, const Value& y, size_t dim) {
  if (!args.has("x"))
    return y.with(y.builder().constant(args.has("dx") ? args.real("dx") : 1, kWide));
  if (args.has("dx")) fail(Status::kInvalidArgument, "'x' and 'dx' are both given; expected one");
  Value x = y.with(args.tensor("x"));
  x = x.with(raised_to(x.rank() == 1 ? x.trailed(y.rank() - 1 - dim) : x, y.rank()));
  if (x.rank() != y.rank() || x.shape[dim] != y.shape[dim] || !can_broadcast(x.shape, y.shape)) {
    refuse_shapes(args, "y", "x", "a position for each sample along 'dim'");
  }
  return differences(x.to(wide_of(x.dtype)), dim);
}

// The area between each two neighbouring samples.
Value trapezoids(Builder& b, const Arguments& args, DType dtype) {
  const Value y(b, of_rank(args, 1, "y"));
  const size_t dim = args.dim("dim", y.rank());
  const Value widths = widths_of(args, y, dim);
  const Value left = y.trimmed(dim, 0, 1).to(wide_of(dtype));
  const Value right = y.trimmed(dim, 1, 0).to(left.dtype);
  const Value areas = (left + right) * widths * 0.5;
  if (dtype != left.dtype) return areas;
  // Halving first would round subnormals.
  return ((left * 0.5 + right * 0.5) * widths).unless(areas.abs().map(kIsFinite), areas);
}

// Under float32 samples that are 1 apart. Where neighbours cancel they are of one size, and so
// their sum in float64 is exact.
Value even_area(const Value& y, size_t dim) {
  const Value ends = y.with(y.narrow(dim, 0, 1)).to(kWide) + y.narrow(dim, y.shape[dim] - 1, 1);
  return ends * 0.5 +
         reduce(y.builder(), {kWideSum}, y.trimmed(dim, 1, 1), {static_cast<int64_t>(dim)})[0];
}

// What `diff` joins to one end of `x`. A number stands for a slice of it.
View margin_of(const Arguments& args, const char* name, const Value& x, size_t dim) {
  const Value given = x.with(x.builder().cast(args.operand(name), x.dtype));
  Dims shape = x.shape;
  shape[dim] = given.rank() == x.rank() ? given.shape[dim] : 1;
  if (given.rank() != 0 && given.shape != shape) {
    refuse_shapes(args, "input", name, "equal sizes except along 'dim'");
  }
  return given.expand(shape);
}

}  // namespace

Value differences(const Value& x, size_t dim) {
  return x.trimmed(dim, 1, 0).map(x.dtype == DType::kBool ? kLogicalXor : kSub,
                                  x.trimmed(dim, 0, 1));
}

Results diff(Builder& b, const Arguments& args) {
  // Each pass is a step of the plan.
  constexpr int64_t kMostPasses = 1 << 12;
  Value x = Value(b, of_rank(args, 1)).to(promote(b, args.operands()));
  const size_t dim = args.dim("dim", x.rank());
  std::vector<View> parts = {x};
  if (args.has("prepend")) parts.insert(parts.begin(), margin_of(args, "prepend", x, dim));
  if (args.has("append")) parts.push_back(margin_of(args, "append", x, dim));
  const int64_t passes = args.integer("n", 0);
  if (passes == 0) return {args.input()};
  if (parts.size() > 1) x = x.with(concatenated(b, parts, dim));
  if (passes >= x.shape[dim]) return {x.narrow(dim, 0, 0)};
  for (int64_t left = args.integer("n", 0, kMostPasses); left > 0; --left) x = differences(x, dim);
  return {x};
}

Results gradient(Builder& b, const Arguments& args) {
  const bool is_even = !args.has_tensors("spacing");
  std::vector<Term> operands = args.operands();
  if (!is_even) {
    for (Term coordinates : args.tensors("spacing")) {
      coordinates.name = "spacing";
      require_dtype(coordinates, kIntegers | kFloats);
      operands.push_back(coordinates);
    }
  }
  const DType dtype = promote(b, operands);
  const Value f(b, of_rank(args, 1));
  const Dims dims = args.has("dim") ? args.dims("dim", f.rank()) : Dims::ascending(f.rank());
  const int64_t order = args.integer("edgeOrder", 1, 2);
  const size_t listed = is_even ? args.scalars("spacing").size() : args.tensors("spacing").size();
  if (listed != dims.size() && (!is_even || args.is_list("spacing"))) {
    fail(Status::kInvalidArgument, "'spacing' has {} items; expected one for each of {} dimensions",
         listed, dims.size());
  }
  Results results;
  for (size_t i = 0; i < dims.size(); ++i) {
    const auto dim = static_cast<size_t>(dims[i]);
    const int64_t size = f.shape[dim];
    if (size <= order) {
      fail(Status::kShapeMismatch, "'input' has shape {}; expected more than {} along dimension {}",
           f.shape, order, dim);
    }
    if (!is_even && operands[i + 1].view->shape != Dims{size}) {
      fail(Status::kShapeMismatch, "'spacing' has shape {}; expected {}",
           operands[i + 1].view->shape, Dims{size});
    }
    const Value gaps =
        is_even ? f.with(b.constant(args.scalars("spacing")[i % listed], kWide).expand({size - 1}))
                : differences(f.with(b.cast(operands[i + 1], kWide)), 0);
    const Value along = f.with(raised_to(gaps.trailed(f.rank() - 1 - dim), f.rank()));
    results.push_back(slopes_of(f, dim, along, is_even, order).to(dtype));
  }
  return results;
}

Results trapezoid(Builder& b, const Arguments& args) {
  const DType dtype = widened_for_out(args, promote(b, args.operands()));
  const Value y(b, of_rank(args, 1, "y"));
  const size_t dim = args.dim("dim", y.rank());
  const Dims dims = {static_cast<int64_t>(dim)};
  const bool is_one_sum =
      !args.has("x") && y.dtype == DType::kFloat32 && dtype == y.dtype && y.shape[dim] > 2;
  const View area = is_one_sum ? even_area(y, dim) * widths_of(args, y, dim)
                               : sum(b, trapezoids(b, args, dtype), dims);
  return {b.cast(without_dims(area, dims), dtype)};
}

Results cumulative_trapezoid(Builder& b, const Arguments& args) {
  const DType dtype = widened_for_out(args, promote(b, args.operands()));
  const Value areas = trapezoids(b, args, dtype);
  return {b.cast(running_sum(b, areas, args.dim("dim", areas.rank())), dtype)};
}

Results interp(Builder& b, const Arguments& args) {
  const DType dtype = promote(b, args.operands());
  require_dtype(args.operand("x"), kReals);
  require_dtype(args.operand("xp"), kReals);
  const Value given = operand(b, args, "x", kWide);
  Value x = given.reshaped({given.size()});
  Value xp = operand(b, args, "xp", kWide);
  Value fp = operand(b, args, "fp", wide_of(dtype));
  if (xp.rank() != 1 || xp.empty() || xp.shape != fp.shape) {
    refuse_shapes(args, "xp", "fp", "vectors of one length, above 0");
  }
  if (args.has("period")) {
    const double period = std::abs(args.real("period"));
    if (period == 0 || !std::isfinite(period)) {
      fail(Status::kInvalidArgument, "'period' is {}; expected a finite number other than 0",
           period);
    }
    x = x.map(kRemainder, period);
    const Chosen sorted = choose(b, xp.map(kRemainder, period), {});
    const auto wrapped = [&](const Value& points, double shift) {
      const int64_t others = points.size() - 1;
      return x.with(concatenated(
          b, {points.trimmed(0, others, 0) - shift, points, points.trimmed(0, 0, others) + shift},
          0));
    };
    xp = wrapped(x.with(sorted.values), period);
    fp = wrapped(x.with(selected(b, fp, 0, sorted.indices)), 0);
  }

  const auto last = static_cast<double>(xp.size() - 1);
  const Value after =
      x.with(search_keys(b, sort_keys(b, xp), sort_keys(b, x), true)).to(DType::kInt32);
  const Value lower = (after - 1).clamped(0, last);
  const Value upper = after.clamped(0, last);
  const auto at = [&](const Value& table, const Value& index) {
    return x.with(selected(b, table, 0, index));
  };
  const Value start = at(xp, lower);
  const Value end = at(xp, upper);
  const Value scale = shrinkage(start, end);
  const Value share = (x * scale - start * scale) / (end * scale - start * scale);
  const Value level = at(fp, lower);
  const Value between = mixed(level, at(fp, upper), share.unless(start.map(kIsInf), 1));
  Value result = level.unless(start < x && x < end, between).unless(x.map(kIsNan), x);
  const auto beyond = [&](const char* name, const View& is_outside) {
    return result.unless(is_outside, b.cast(args.operand(name), result.dtype));
  };
  if (args.has("left")) result = beyond("left", x < start);
  if (args.has("right")) result = beyond("right", end < x);
  return result_in(dtype, result.reshaped(given.shape));
}

}  // namespace oplane::ops
