// Differences, slopes, integrals and interpolation of sampled functions.
#include <cmath>

#include "kernels/primitives.h"
#include "ops/index/indexing.h"
#include "ops/layout/concatenation.h"
#include "ops/reduce/lowerings.h"
#include "ops/reduce/reduce.h"
#include "ops/reduce/scans.h"
#include "ops/sort/order.h"
#include "ops/sort/search.h"

namespace oplane::ops {
namespace {

using namespace kernels;

Value differences(const Value& x, size_t dim) {
  return x.trimmed(dim, 1, 0).map(x.dtype == DType::kBool ? kLogicalXor : kSub, x.trimmed(dim, 0, 1));
}

// Of `f` along `dim`. `gaps` lie between its samples, and broadcast over it.
Value slopes_of(const Value& f, size_t dim, const Value& gaps, bool is_even, int64_t order) {
  const Value chords = differences(f, dim) / gaps;
  const Value before = gaps.trimmed(dim, 0, 1);
  const Value after = gaps.trimmed(dim, 1, 0);
  const Value span = before + after;
  const Value inner = is_even ? (f.trimmed(dim, 2, 0) - f.trimmed(dim, 0, 2)) / span
                              : (chords.trimmed(dim, 0, 1) * after + chords.trimmed(dim, 1, 0) * before) / span;
  const auto at_end = [&](bool is_last) {
    const auto nearest = [&](const Value& x, int64_t skipped) {
      return x.with(x.narrow(dim, is_last ? x.shape[dim] - 1 - skipped : skipped, 1));
    };
    const Value chord = nearest(chords, 0);
    if (order == 1) return chord;
    return chord + (chord - nearest(chords, 1)) * nearest(gaps, 0) / nearest(span, 0);
  };
  return f.with(concatenated(f.builder(), {at_end(false), inner, at_end(true)}, dim));
}

// The area between each two neighbouring samples.
Value trapezoids(Builder& b, const Arguments& args, DType dtype) {
  const Value y = operand(b, args, "y", dtype);
  const size_t dim = args.dim("dim", of_rank(args, 1, "y").rank());
  const Value heights = y.trimmed(dim, 1, 0) * 0.5 + y.trimmed(dim, 0, 1) * 0.5;
  if (!args.has("x")) return heights * (args.has("dx") ? args.real("dx") : 1);
  if (args.has("dx")) fail(Status::kInvalidArgument, "'x' and 'dx' are both given; expected one");
  Value x = operand(b, args, "x", dtype);
  x = x.with(raised_to(x.rank() == 1 ? x.trailed(y.rank() - 1 - dim) : x, y.rank()));
  if (x.rank() != y.rank() || x.shape[dim] != y.shape[dim] || !can_broadcast(x.shape, y.shape)) {
    refuse_shapes(args, "y", "x", "a position for each sample along 'dim'");
  }
  return heights * differences(x, dim);
}

}  // namespace

Results diff(Builder& b, const Arguments& args) {
  Value x(b, of_rank(args, 1));
  const size_t dim = args.dim("dim", x.rank());
  const int64_t times = args.integer("n", 0, 1 << 12);
  if (times == 0) return {x};
  std::vector<View> parts = {x};
  if (args.has("prepend")) parts.insert(parts.begin(), args.tensor("prepend"));
  if (args.has("append")) parts.push_back(args.tensor("append"));
  if (parts.size() > 1) x = x.with(concatenated(b, parts, dim));
  for (int64_t i = 0; i < times && x.shape[dim] > 0; ++i) x = differences(x, dim);
  return {x};
}

Results gradient(Builder& b, const Arguments& args) {
  const DType dtype = at_least_float(args.input().dtype);
  const Value f = operand(b, args, "input", dtype);
  const Dims dims = args.has("dim") ? args.dims("dim", of_rank(args, 1).rank()) : Dims::ascending(f.rank());
  const int64_t order = args.integer("edgeOrder", 1, 2);
  const bool is_even = !args.has_tensors("spacing");
  const size_t listed = is_even ? args.scalars("spacing").size() : args.tensors("spacing").size();
  if (listed != dims.size() && (!is_even || args.is_list("spacing"))) {
    fail(Status::kInvalidArgument, "'spacing' has {} items; expected one for each of {} dimensions",
         listed, dims.size());
  }
  Results results;
  for (size_t i = 0; i < dims.size(); ++i) {
    const auto dim = static_cast<size_t>(dims[i]);
    const int64_t size = f.shape[dim];
    if (size <= order || (!is_even && args.tensors("spacing")[i].shape != Dims{size})) {
      fail(Status::kShapeMismatch,
           "'input' has shape {}; expected more than {} samples along dimension {}, and any coordinates to be as many",
           f.shape, order, dim);
    }
    const DType real = real_of(f.dtype);
    const Value gaps = is_even ? f.with(b.constant(args.scalars("spacing")[i % listed], real).expand({size - 1}))
                               : differences(f.with(args.tensors("spacing")[i]).to(real), 0);
    const Value along = f.with(raised_to(gaps.trailed(f.rank() - 1 - dim), f.rank()));
    results.push_back(slopes_of(f, dim, along, is_even, order).to(dtype));
  }
  return results;
}

Results trapezoid(Builder& b, const Arguments& args) {
  const DType dtype = promote(b, args.operands());
  const Value areas = trapezoids(b, args, dtype);
  const Dims dims = {static_cast<int64_t>(args.dim("dim", areas.rank()))};
  return {b.cast(without_dims(sum(b, areas, dims), dims), dtype)};
}

Results cumulative_trapezoid(Builder& b, const Arguments& args) {
  const DType dtype = promote(b, args.operands());
  const Value areas = trapezoids(b, args, dtype);
  return {b.cast(running_sum(b, areas, args.dim("dim", areas.rank())), dtype)};
}

Results interp(Builder& b, const Arguments& args) {
  constexpr DType kWide = DType::kFloat64;
  const DType dtype = promote(b, args.operands());
  const DType searched = compute_type_of(dtype);
  const Value given = operand(b, args, "x", searched);
  Value x = given.reshaped({given.size()});
  Value xp = operand(b, args, "xp", searched);
  Value fp = operand(b, args, "fp", dtype);
  if (xp.rank() != 1 || xp.empty() || xp.shape != fp.shape) {
    refuse_shapes(args, "xp", "fp", "vectors of one length, above 0");
  }
  if (args.has("period")) {
    const double period = std::abs(args.real("period"));
    if (!(period > 0)) fail(Status::kInvalidArgument, "'period' is {}; expected a length", period);
    x = x.to(kWide).map(kRemainder, period);
    const Chosen sorted = choose(b, xp.to(kWide).map(kRemainder, period), {});
    const auto wrapped = [&](const Value& points, double shift) {
      const int64_t others = points.size() - 1;
      return x.with(concatenated(b, {points.trimmed(0, others, 0) - shift, points, points.trimmed(0, 0, others) + shift}, 0));
    };
    xp = wrapped(x.with(sorted.values), period);
    fp = wrapped(x.with(selected(b, fp, 0, sorted.indices)), 0);
  }

  const auto last = static_cast<double>(xp.size() - 1);
  const Value after = x.with(search_keys(b, sort_keys(b, xp), sort_keys(b, x), true)).to(DType::kInt32);
  const Value lower = (after - 1).clamped(0, last);
  const Value upper = after.clamped(0, last);
  const auto at = [&](const Value& table, const Value& index) {
    return x.with(selected(b, table, 0, index)).to(kWide);
  };
  const Value start = at(xp, lower);
  const Value gap = at(xp, upper) * 0.5 - start * 0.5;
  const Value share = ((x.to(kWide) * 0.5 - start * 0.5) / gap).unless(gap.equals(0) && x.is_number(), 0);
  Value result(b, b.map(kLerp, {at(fp, lower), at(fp, upper), share}));
  if (args.has("left")) result = result.unless(x < xp.select(0, 0), args.real("left"));
  if (args.has("right")) result = result.unless(x.with(xp.flip(0).select(0, 0)) < x, args.real("right"));
  return result_in(dtype, result.reshaped(given.shape));
}

}  // namespace oplane::ops
