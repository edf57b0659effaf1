// Indexing for other lowerings.
#pragma once

#include "kernels/index/indexed.h"
#include "lowering/arguments.h"
#include "lowering/builder.h"

namespace oplane::ops {

inline constexpr DTypeSet kIndices = {DType::kInt32, DType::kInt64};

// How a refusal describes the indices that the caller gave.
struct IndexParameter {
  const char* name = "index";
  bool counts_from_end = false;
};

// For each of `index`, the element of `table` at that position along `dim`.
View gathered(Builder& b, size_t dim, const View& index, const View& table,
              IndexParameter parameter = {});

// A copy of `table`, after each element of `source` has gone where `index`, of the same shape,
// says.
View scattered(Builder& b, kernels::Transfer transfer, size_t dim, const View& index,
               const View& source, const View& table);

// The checked arguments of scatter and its like, with a rank of 1 or more.
struct Scattering {
  Scattering(Builder& b, const Arguments& args);

  View table;
  View index;
  View source;
  size_t dim;
};

// The slices along `dim` that a vector of int32 or int64 indices names.
View selected(Builder& b, const View& input, size_t dim, View index);

}  // namespace oplane::ops
