// Taking a call's tensors as Values, and refusing their shapes.
#pragma once

#include "core/error.h"
#include "lowering/arguments.h"
#include "lowering/value.h"

namespace oplane {

Value operand(Builder& b, const Arguments& args, const char* name = "input");
// Rounded to `dtype` and then widened, so that a formula on halves rounds only at its end.
Value operand(Builder& b, const Arguments& args, const char* name, DType dtype);

// For an operator that makes a tensor: the dtype asked for, or else `fallback`, if it takes that.
DType accepted_dtype(Builder& b, const Arguments& args, DType fallback);

// Refuses a tensor with fewer dimensions, or with more.
View of_rank(const Arguments& args, size_t lowest, const char* name = "input",
             size_t highest = kMaxRank);

// Refuses a tensor whose shape does not suit that of another. `expected` follows "expected".
[[noreturn]] void refuse_shapes(const Arguments& args, const char* name, const char* other,
                                const Printable& expected);

// Whether `shape` broadcasts to `target` without changing it. `target` may be too large for a
// tensor.
bool fits_within(const Dims& shape, const Dims& target);

// With dimensions of size 1 before its own, up to `rank`.
View raised_to(View view, size_t rank);

// The only result of a call, in `dtype`.
Results result_in(DType dtype, const Value& value);

}  // namespace oplane
