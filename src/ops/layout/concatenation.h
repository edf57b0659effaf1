// Results that are put together from parts of other tensors.
#pragma once

#include "lowering/builder.h"

namespace oplane {

// Joins one or more tensors along `dim`, in their common dtype. One dimension may be late in any
// of them.
View concatenated(Builder& builder, List<View> parts, size_t dim);

// In the order of pad's `mode`.
enum class PadMode : uint8_t { kConstant, kReflect, kReplicate, kCircular };

// The most that `mode` can add to an end of a dimension of `size`.
int64_t widest_margin(PadMode mode, int64_t size);

// `before` and `after` have an amount for each dimension; a negative one crops. `value` is for
// kConstant. Refuses amounts that the mode cannot take from a tensor of this shape.
View padded(Builder& builder, const View& input, const Dims& before, const Dims& after,
            PadMode mode, const Term& value = 0);

// The same along one dimension.
View padded(Builder& builder, const View& input, size_t dim, int64_t before, int64_t after,
            PadMode mode);

// Along `dim`, each element `inner` times and all of that `outer` times.
View repeated_along(Builder& b, const View& x, size_t dim, int64_t outer, int64_t inner);

// Rotates each dimension by its entry of `shifts`, which is from 0 to its size.
View rolled(Builder& builder, const View& input, const Dims& shifts);

}  // namespace oplane
