#pragma once

#include <string>
#include <vector>

#include "core/scalar.h"
#include "core/view.h"
#include "lowering/variables.h"

namespace oplane {

// One value as a caller gave it. The operator's signature decides whether it will do.
struct Argument {
  enum class Kind : uint8_t {
    kAbsent,
    kTensor,
    kTensors,
    kScalar,   // Numbers and booleans.
    kScalars,  // An empty list is this kind.
    kText,     // Modes, and dtypes by name.
  };

  Kind kind = Kind::kAbsent;
  std::vector<View> tensors;
  std::vector<Scalar> scalars;
  std::string text;
  // A scalar that came as a JavaScript number, which makes a float tensor even when it is whole.
  bool is_number = false;
  Origin origin = {};
};

}  // namespace oplane
