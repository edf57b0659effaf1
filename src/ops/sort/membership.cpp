// Which elements are among others, and which repeat the one before.
#include "kernels/primitives.h"
#include "ops/index/indexing.h"
#include "ops/index/selection.h"
#include "ops/layout/concatenation.h"
#include "ops/reduce/reduce.h"
#include "ops/reduce/scans.h"
#include "ops/sort/lowerings.h"
#include "ops/sort/order.h"
#include "ops/sort/search.h"

namespace oplane::ops {

using namespace kernels;

Results isin(Builder& b, const Arguments& args) {
  // Up to this many are quicker compared one by one.
  constexpr int64_t kFew = 16;
  const DType dtype = promote(b, args.operands());
  const Value elements = operand(b, args, "elements", dtype);
  const Value members(b, flattened(b, operand(b, args, "testElements", dtype)));
  Value found(b, b.constant(false, DType::kBool).expand(elements.shape));
  if (members.size() <= kFew) {
    for (int64_t i = 0; i < members.size(); ++i) {
      found = found.map(kLogicalOr, elements.equals(members.select(0, i)));
    }
  } else {
    const View sorted = choose(b, members, {}).values;
    // Without the last member, every place found is that of one.
    const View keys = sort_keys(b, sorted.narrow(0, 0, members.size() - 1));
    const View places = search_keys(b, keys, sort_keys(b, flattened(b, elements)), false);
    found = elements.equals(b.reshape(take_from_rows(b, sorted, places), elements.shape));
  }
  return {args.flag("invert") ? found.map(kLogicalNot) : found};
}

Results unique_consecutive(Builder& b, const Arguments& args) {
  const View input = args.input();
  const bool has_dim = args.has("dim") && input.rank() > 0;
  const size_t dim = args.has("dim") ? args.dim("dim", input.rank()) : 0;
  const Value slices(b, has_dim ? input.move_dim(dim, 0) : flattened(b, input));
  const int64_t count = slices.shape[0];
  const Value rows = slices.reshaped({count, slices.shape.product(1)});
  const View changes =
      any(b, rows.trimmed(0, 1, 0).map(kNe, rows.trimmed(0, 0, 1)), {1}).select(1, 0);
  const View end = b.constant(true, DType::kBool).expand({std::min<int64_t>(count, 1)});
  const Value starts(b, concatenated(b, {end, changes}, 0));
  const Value firsts = Value(b, true_positions(b, starts)).to(DType::kInt64);

  Results results = {selected(b, slices, 0, firsts).move_dim(0, dim)};
  if (args.flag("returnInverse")) {
    const Value inverse = starts.with(running_sum(b, starts, 0)) - 1;
    results.push_back(has_dim ? inverse : inverse.reshaped(input.shape));
  }
  if (args.flag("returnCounts")) {
    const Value lasts(b, true_positions(b, concatenated(b, {changes, end}, 0)));
    results.push_back(lasts.to(DType::kInt64) - firsts + 1);
  }
  return results;
}

}  // namespace oplane::ops
