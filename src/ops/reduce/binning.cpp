// Histograms with their edges, in any number of dimensions.
#include "kernels/primitives.h"
#include "ops/index/indexing.h"
#include "ops/layout/spacing.h"
#include "ops/reduce/calculus.h"
#include "ops/reduce/checked.h"
#include "ops/reduce/lowerings.h"
#include "ops/reduce/reduce.h"
#include "ops/sort/order.h"
#include "ops/sort/search.h"

namespace oplane::ops {
namespace {

using namespace kernels;

constexpr DType kWide = DType::kFloat64;

// Equal bins over the part of `range` for `dim`, or else over that of the coordinates.
Value even_edges(const Arguments& args, const Value& coordinates, size_t dim, int64_t bins) {
  if (bins < 1 || bins > INT32_MAX) {
    fail(Status::kInvalidArgument, "'bins' has {}; expected 1 to {}", bins, INT32_MAX);
  }
  Builder& b = coordinates.builder();
  const auto end = [&](size_t which) {
    if (args.has("range"))
      return Value(b, b.constant(args.scalars("range")[2 * dim + which], kWide));
    const Reduction extreme = {which == 0 ? kLeast : kGreatest, static_cast<double>(which)};
    return Value(b, reduce(b, extreme, coordinates, {0})[0]).to(kWide);
  };
  const Value low = end(0);
  const Value high = end(1);
  const Value margin = low.equals(high).to(kWide) * 0.5;
  const Value edges = evenly_spaced(low - margin, high + margin, bins + 1).to(coordinates.dtype);
  return checked(edges, edges.map(kIsFinite) && low.map(kLe, high),
                 "'range', or else that of 'input', is reversed or not finite; expected a finite "
                 "minimum and maximum");
}

Value given_edges(const Arguments& args, const Value& given, DType dtype) {
  if (args.has("range"))
    fail(Status::kInvalidArgument, "'range' and edges in 'bins' are both given; expected one");
  Term term = given;
  term.name = "bins";
  require_dtype(term, kIntegers | kFloats);
  if (given.rank() != 1 || given.size() < 2) {
    fail(Status::kShapeMismatch, "'bins' has shape {}; expected a vector of 2 edges or more",
         given.shape);
  }
  const Value edges = given.to(dtype);
  return checked(edges, edges.trimmed(0, 0, 1).map(kLe, edges.trimmed(0, 1, 0)),
                 "'bins' is out of order; expected ascending edges");
}

// `points` is [count, dimensions]. `given` has the edges of each dimension, or is empty.
Results binned(Builder& b, const Arguments& args, const View& points, const Dims& weights_shape,
               List<View> given) {
  // A narrower float would round integers such as timestamps, and a half the counts.
  const DType dtype = kIntegral.contains(points.dtype) ? kWide : compute_type_of(points.dtype);
  const auto rank = static_cast<size_t>(points.shape[1]);
  const std::vector<Scalar>& counts = args.scalars("bins");
  const size_t listed = given.empty() ? counts.size() : given.size();
  if (rank == 0 || rank > kMaxRank ||
      (listed != rank && (!given.empty() || args.is_list("bins")))) {
    fail(Status::kShapeMismatch,
         "'input' has points of {} coordinates; expected 1 to 8, and 'bins' for each", rank);
  }
  if (args.has("range") && args.scalars("range").size() != 2 * rank) {
    fail(Status::kInvalidArgument, "'range' has {} values; expected {}",
         args.scalars("range").size(), 2 * rank);
  }
  Value weights(b, b.constant(1, kWide));
  if (args.has("weight")) {
    weights = weights.with(args.tensor("weight", kReals));
    if (weights.shape != weights_shape)
      refuse_shapes(args, "input", "weight", "a weight for each point");
    weights = weights.reshaped({points.shape[0]}).to(kWide);
  }

  Results results(1);
  Dims shape;
  Value places(b, b.constant(0, DType::kInt32));
  for (size_t dim = 0; dim < rank; ++dim) {
    const Value x = Value(b, points.select(1, static_cast<int64_t>(dim))).to(dtype);
    const Value edges = given.empty() ? even_edges(args, x, dim, counts[dim % listed].integer())
                                      : given_edges(args, x.with(given[dim]), dtype);
    const int64_t bins = edges.size() - 1;
    const Value after = x.with(search_keys(b, sort_keys(b, edges), sort_keys(b, x), true));
    places = places * static_cast<double>(bins) +
             (after.to(DType::kInt32) - 1).clamped(0, static_cast<double>(bins - 1));
    const Value is_inside =
        x.with(edges.select(0, 0)).map(kLe, x) && x.map(kLe, edges.select(0, bins));
    weights = weights.constant(0).unless(is_inside, weights);
    shape.push_back(bins);
    results.push_back(edges);
  }
  check_shape(shape);
  const View nothing = b.constant(0, kWide).expand({shape.product()});
  Value totals(b, scattered(b, Transfer::kAdd, 0, places, weights, nothing));
  totals = totals.reshaped(shape);
  if (args.flag("density")) {
    totals = totals / sum(b, totals, Dims::ascending(rank));
    for (size_t dim = 0; dim < rank; ++dim) {
      totals =
          totals / differences(totals.with(results[dim + 1]).to(kWide).trailed(rank - 1 - dim), 0);
    }
  }
  results[0] = totals.to(dtype);
  return results;
}

}  // namespace

Results histogram(Builder& b, const Arguments& args) {
  const Value input = operand(b, args);
  const Term bins = args.operand("bins");
  if (bins.view == nullptr) require_dtype(bins, kIntegers);
  const View points = input.reshaped({input.size(), 1});
  return bins.view == nullptr ? binned(b, args, points, input.shape, {})
                              : binned(b, args, points, input.shape, {*bins.view});
}

Results histogramdd(Builder& b, const Arguments& args) {
  const Value input(b, of_rank(args, 2));
  Dims each = input.shape;
  each.erase(input.rank() - 1);
  const View points = input.reshaped({each.product(), input.shape.back()});
  return binned(b, args, points, each,
                args.has_tensors("bins") ? args.tensors("bins") : List<View>{});
}

}  // namespace oplane::ops
