// Fourier transforms as primitives, for the operators that are built on them.
#pragma once

#include "lowering/builder.h"
#include "ops/signal/transform.h"

namespace oplane::fourier {

// In ULP of a signal's largest result, since the error is spread over all of them.
inline constexpr uint8_t kMaxUlp = 16;

// Transforms along the last dimension, which is first cut or padded with zeros to what `length`
// needs, and multiplies by `scale`. The result is in single or double precision.
View transformed(Builder& b, const View& input, Kind kind, int64_t length, double scale);

// The dtype of an operator's result, for an input of `dtype`.
DType result_dtype(DType dtype, bool is_complex);

}  // namespace oplane::fourier
