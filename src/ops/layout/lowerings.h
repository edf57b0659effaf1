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

// slices.cpp
Lowering slice, select, narrow, unfold, diagonal;

// rearranging.cpp
Lowering cat, stack, split, pad, tile, roll, tril, triu;

}  // namespace oplane::ops
