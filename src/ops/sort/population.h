// The rows that a call sorts or chooses from.
#pragma once

#include "lowering/arguments.h"
#include "ops/sort/order.h"

namespace oplane::ops {

// The input, with `dim` moved to the end, and the way back for results.
struct Along {
  Along(const View& input, const Arguments& args)
      : dim(args.dim("dim", input.rank())),
        is_scalar(input.rank() == 0),
        rows(is_scalar ? input.unsqueeze(0) : input.move_dim(dim, input.rank() - 1)) {}

  View restored(const View& result) const {
    return is_scalar ? result.select(0, 0) : result.move_dim(result.rank() - 1, dim);
  }
  Results results(const Chosen& chosen) const {
    return {restored(chosen.values), restored(chosen.indices)};
  }

  size_t dim;
  bool is_scalar;
  View rows;
};

// In the signature's order.
enum class Interpolation : uint8_t { kLinear, kLower, kHigher, kMidpoint, kNearest };

constexpr bool computes(Interpolation interpolation) {
  return interpolation == Interpolation::kLinear || interpolation == Interpolation::kMidpoint;
}

// What a median or a quantile chooses from: rows along `dim`, or else one row of everything.
struct Population {
  Population(Builder& b, const Arguments& args)
      : input(args.input()), dims(Dims::ascending(input.rank())), keepdim(args.flag("keepdim")) {
    if (args.has("dim")) {
      const Along along(input, args);
      rows = along.rows;
      if (!along.is_scalar) dims = {static_cast<int64_t>(along.dim)};
    } else {
      rows = flattened(b, input);
    }
  }

  // From one result for each in the last dimension of `found` to one for each in the first.
  View shaped(const View& found) const { return kept(found.move_dim(found.rank() - 1, 0), 1); }
  // The same for the only result.
  View one(const View& found) const { return kept(found.select(found.rank() - 1, 0), 0); }

  View kept(View result, size_t leading) const {
    if (!keepdim) return result;
    for (const int64_t dim : dims) result = result.unsqueeze(static_cast<size_t>(dim) + leading);
    return result;
  }

  View input;
  Dims dims;
  bool keepdim;
  View rows;
};

}  // namespace oplane::ops
