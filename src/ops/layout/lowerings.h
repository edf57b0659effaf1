// The lowerings that the records in operators.cpp name.
#pragma once

#include "lowering/family.h"

namespace oplane::ops {

// creation.cpp
Lowering empty, zeros, ones, full, zeros_like, ones_like, full_like, eye, arange, linspace;

// copies.cpp
Lowering cast, contiguous, clone, copy, fill;

// views.cpp
Lowering reshape, view, flatten, permute, transpose, movedim, squeeze, unsqueeze, expand, flip,
    as_strided;

// An expanded or empty tensor may be far longer than memory has room for views.
inline constexpr int64_t kMostParts = 1 << 20;

// To a shape in which one size may be -1.
View reshaped(Builder& b, const View& input, const Dims& wanted, const char* name = "shape");

// conveniences.cpp
Lowering chunk, unbind, tensor_split, unflatten, broadcast_tensors, meshgrid, hstack, vstack,
    column_stack, repeat, rot90, diag, diag_embed, empty_like, logspace;

// slices.cpp
Lowering slice, select, narrow, unfold, diagonal;

// rearranging.cpp
Lowering cat, stack, split, pad, tile, roll, tril, triu;

}  // namespace oplane::ops
