// Factorisations for other lowerings. Results have `dtype`, or the real dtype of its precision.
#pragma once

#include "ops/linalg/dense.h"

namespace oplane::ops {

enum class Vectors : uint8_t { kNone, kThin, kAll };

// U, the values and V^H.
Results singular_values(Builder& b, const View& a, DType dtype, Vectors vectors);

// The values, and the vectors if they are asked for.
Results hermitian_eigen(Builder& b, const View& a, DType dtype, bool has_vectors,
                        bool is_upper = false);

// The inverse and the `info`.
Results inverse(Builder& b, const View& a, DType dtype, bool checks);

}  // namespace oplane::ops
