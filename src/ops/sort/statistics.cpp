// Statistics that are read from sorted rows.
#include "ops/reduce/reduce.h"
#include "ops/sort/lowerings.h"
#include "ops/sort/population.h"
#include "ops/sort/search.h"

namespace oplane::ops {
namespace {

using namespace kernels;

View at_ranks(const View& rows, const Value& ranks) {
  Builder& b = ranks.builder();
  return take_from_rows(b, rows, b.contiguous(ranks.to(DType::kUInt32)));
}

void require_elements(const Population& all) {
  if (all.rows.shape.back() > 0) return;
  fail(Status::kShapeMismatch, "'input' has no elements to choose from; expected at least one");
}

}  // namespace

Results kthvalue(Builder& b, const Arguments& args) {
  const Population all(b, args);
  require_elements(all);
  const int64_t k = args.integer("k", 1, all.rows.shape.back());
  const Chosen least = choose(b, all.rows, {.count = k});
  return {all.one(least.values, k - 1), all.one(least.indices, k - 1)};
}

// The run of equal keys that a position starts ends where a search from the right does.
Results mode(Builder& b, const Arguments& args) {
  const Population all(b, args);
  require_elements(all);
  const Chosen sorted = choose(b, all.rows, {});
  const View keys = sort_keys(b, sorted.values);
  const Value ends(b, search_keys(b, keys, keys, true));
  const Value lengths = ends.to(DType::kInt32) - Value::positions(b, keys.shape.back());
  const Dims last_dim = {static_cast<int64_t>(keys.rank()) - 1};
  const Value start =
      ends.with(reduce(b, {kIndexedGreatest, {}, false, true}, lengths, last_dim)[0]);
  const Value last = ends.with(at_ranks(ends, start)) - 1;
  return {all.one(at_ranks(sorted.values, last)), all.one(at_ranks(sorted.indices, last))};
}

}  // namespace oplane::ops
