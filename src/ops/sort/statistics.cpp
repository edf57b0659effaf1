// Statistics that are read from sorted rows.
#include "kernels/primitives.h"
#include "ops/reduce/checked.h"
#include "ops/reduce/reduce.h"
#include "ops/sort/lowerings.h"
#include "ops/sort/population.h"
#include "ops/sort/search.h"

namespace oplane::ops {
namespace {

using namespace kernels;

constexpr DType kWide = DType::kFloat64;

Dims last_dim(const View& rows) { return {static_cast<int64_t>(rows.rank()) - 1}; }

// Where the fractions `q` of each row's numbers end. Sorting puts those before its NaNs.
Value ranks_among_numbers(const Value& rows, const View& q) {
  const Value count = rows.with(sum(rows.builder(), rows.is_number(), last_dim(rows)));
  return (count.to(kWide) - 1).map(kMaximum, 0) * q;
}

View at_ranks(const View& rows, const Value& ranks) {
  Builder& b = ranks.builder();
  return take_from_rows(b, rows, b.contiguous(ranks.to(DType::kUInt32)));
}

// The value and the index at one rank of each sorted row.
Results one_of_each(const Population& all, const Chosen& sorted, const Value& ranks) {
  return {all.shaped(at_ranks(sorted.values, ranks)).select(0, 0),
          all.shaped(at_ranks(sorted.indices, ranks)).select(0, 0)};
}

void require_elements(const Population& all) {
  if (all.rows.shape.back() > 0) return;
  fail(Status::kShapeMismatch, "'input' has no elements to choose from; expected at least one");
}

}  // namespace

Results nanmedian(Builder& b, const Arguments& args) {
  const Population all(b, args);
  if (args.has("dim") || !kFloats.contains(all.input.dtype)) require_elements(all);
  Results results = one_of_each(all, choose(b, all.rows, {}),
                                ranks_among_numbers({b, all.rows}, b.constant(0.5, kWide)));
  if (!args.has("dim")) results.pop_back();
  return results;
}

Results nanquantile(Builder& b, const Arguments& args) {
  const auto interpolation = static_cast<Interpolation>(args.choice("interpolation"));
  require_dtype(args.operand("q"), kReals);
  const size_t q_rank = of_rank(args, 0, "q", 1).rank();
  const Value q = operand(b, args, "q", kWide);
  const Population all(b, args);
  const View sorted = choose(b, all.rows, {}).values;
  const Value ranks = ranks_among_numbers(
      {b, all.rows}, checked(q, q >= 0 && q.map(kLe, 1), "'q' is out of range; expected values in [0, 1]"));
  const Value lower = ranks.map(interpolation == Interpolation::kHigher    ? kCeil
                                : interpolation == Interpolation::kNearest ? kRound
                                                                           : kFloor);
  View found = at_ranks(sorted, lower);
  if (computes(interpolation)) {
    const Value share = interpolation == Interpolation::kLinear ? ranks - lower : ranks.constant(0.5);
    found = b.map(kBetween, kWide, {found, at_ranks(sorted, ranks.map(kCeil)), share, 0});
  }
  const View result = b.cast(all.shaped(found), all.input.dtype);
  return {q_rank == 0 ? result.select(0, 0) : result};
}

Results kthvalue(Builder& b, const Arguments& args) {
  const Population all(b, args);
  require_elements(all);
  const int64_t k = args.integer("k", 1, all.rows.shape.back());
  const Chosen least = choose(b, all.rows, {.count = k});
  const auto kth = [&](const View& found) {
    return all.shaped(found).select(0, k - 1);
  };
  return {kth(least.values), kth(least.indices)};
}

// The run of equal keys that a position starts ends where a search from the right does.
Results mode(Builder& b, const Arguments& args) {
  const Population all(b, args);
  require_elements(all);
  const Chosen sorted = choose(b, all.rows, {});
  const View keys = sort_keys(b, sorted.values);
  const Value ends(b, search_keys(b, keys, keys, true));
  const Value lengths = ends.to(DType::kInt64) - b.iota({keys.shape.back()});
  const Value start = ends.with(reduce(b, {kIndexedGreatest, {}, false, true}, lengths, last_dim(keys))[0]);
  return one_of_each(all, sorted, ends.with(at_ranks(ends, start)) - 1);
}

}  // namespace oplane::ops
