#include "ops/family.h"
#include "ops/routines/order.h"

namespace oplane::families {
namespace {

// The input, with `dim` moved to the end, and the way back for results.
struct Along {
  Along(const View& input, const Arguments& args)
      : dim(args.dim("dim", input.rank())),
        is_scalar(input.rank() == 0),
        rows(is_scalar ? input.unsqueeze(0) : input.move_dim(dim, input.rank() - 1)) {}

  View restored(const View& result) const {
    return is_scalar ? result.select(0, 0) : result.move_dim(result.rank() - 1, dim);
  }
  View indices(Builder& b, const View& positions) const {
    return b.cast(restored(positions), DType::kInt64);
  }
  Results values_and_indices(Builder& b, const View& positions) const {
    return {restored(take_from_rows(b, rows, positions)), indices(b, positions)};
  }

  size_t dim;
  bool is_scalar;
  View rows;
};

View positions_that_sort(Builder& b, const Along& along, const Arguments& args) {
  return sorted_positions(b, sort_keys(b, along.rows, args.flag("descending")));
}

Results sort(Builder& b, const Arguments& args) {
  const Along along(args.input(), args);
  return along.values_and_indices(b, positions_that_sort(b, along, args));
}

Results argsort(Builder& b, const Arguments& args) {
  const Along along(args.input(), args);
  return {along.indices(b, positions_that_sort(b, along, args))};
}

Results topk(Builder& b, const Arguments& args) {
  const Along along(args.input(), args);
  const int64_t k = args.integer("k", 0, along.rows.shape.back());
  const View keys = sort_keys(b, along.rows, args.flag("largest"));
  const View positions = leading_positions(b, keys, along.is_scalar ? 1 : k);
  return along.values_and_indices(b, positions);
}

constexpr uint16_t kTraits = kFunction | kMethod | kTakesLate;

constexpr Operator kOperators[] = {
    {"sort",
     "input: Tensor, *, dim: Int = -1, descending: Bool = false, stable: Bool = false -> {values, "
     "indices}",
     "The elements in order along a dimension, and where each was. Always stable; NaN is largest.",
     kReals, sort, kTraits},
    {"argsort",
     "input: Tensor, *, dim: Int = -1, descending: Bool = false, stable: Bool = false -> Tensor",
     "The indices that sort along a dimension. Always stable; NaN is largest.", kReals, argsort,
     kTraits},
    {"topk",
     "input: Tensor, k: Int, *, dim: Int = -1, largest: Bool = true, sorted: Bool = true -> "
     "{values, indices}",
     "The k largest or smallest elements along a dimension, in order. Ties go to the lower index.",
     kReals, topk, kTraits},
};

}  // namespace

constinit const Family kSorting = kOperators;

}  // namespace oplane::families
