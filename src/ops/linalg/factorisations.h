// Factorisations for other lowerings. Results have `dtype`, or the real dtype of its precision.
#pragma once

#include <optional>

#include "ops/linalg/dense.h"

namespace oplane::ops {

enum class Vectors : uint8_t { kNone, kThin, kAll };

// U, the values and V^H.
Results singular_values(Builder& b, const View& a, DType dtype, Vectors vectors);

// The values, and the vectors if they are asked for.
Results hermitian_eigen(Builder& b, const View& a, DType dtype, bool has_vectors,
                        bool is_upper = false);

// The greatest modulus in each matrix, as a matrix of one element.
View largest_of(Builder& b, const View& a);

// Each matrix times a power of two, which leaves its norm and its inverse's far inside the range
// of float64. Single precision is so already.
struct Tamed {
  Tamed(Builder& b, const View& a);

  View matrices;
  // One for each, as a matrix of one element. There are none for single precision.
  std::optional<View> factors;
};

// The inverse and the `info`.
Results inverse(Builder& b, const View& a, DType dtype, bool checks);

}  // namespace oplane::ops
