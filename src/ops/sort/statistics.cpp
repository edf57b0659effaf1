// Statistics that are read from sorted rows.
#include "ops/reduce/reduce.h"
#include "ops/sort/lowerings.h"
#include "ops/sort/population.h"
#include "ops/sort/search.h"

namespace oplane::ops {
namespace {

using namespace kernels;

void require_elements(const Population& all) {
  if (all.rows.shape.back() > 0) return;
  fail(Status::kShapeMismatch, "'input' has no elements to choose from; expected at least one");
}

}  // namespace

Results kthvalue(Builder& b, const Arguments& args) {
  const Population all(b, args);
  require_elements(all);
  const int64_t k = args.integer("k", 1, all.rows.shape.back());
  const Chosen kth = choose_by_rank(b, all.rows, b.constant(k - 1, DType::kUInt32).unsqueeze(0));
  return {all.one(kth.values), all.one(kth.indices)};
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
  const View start = b.contiguous(
      b.cast(reduce(b, {kIndexedGreatest, {}, false, true}, lengths, last_dim)[0], DType::kUInt32));
  const View last = ends.with(take_from_rows(b, ends, start)) - 1;
  return {all.one(take_from_rows(b, sorted.values, last)),
          all.one(take_from_rows(b, sorted.indices, last))};
}

}  // namespace oplane::ops
