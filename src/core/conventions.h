#pragma once

#include "core/dtype.h"

namespace oplane {

// The choices that decide a dtype where no tensor does. Like PyTorch's default dtype they hold for
// the whole program, which in JavaScript is one runtime. Set them before anything is planned.
struct Conventions {
  // float32 or float64.
  DType default_float = DType::kFloat32;
  // Whether a JavaScript number promotes as a float even when it is whole.
  bool numbers_are_floats = false;
};

inline constinit Conventions conventions;

}  // namespace oplane
