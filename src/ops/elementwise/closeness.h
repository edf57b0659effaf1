#pragma once

#include "core/view.h"

namespace oplane {

class Arguments;
class Builder;

// torch.isclose of the arguments `input`, `other`, `rtol`, `atol` and `equalNan`. It calls
// `promote`, so the operator needs Rule::kPromote.
View is_close(Builder& b, const Arguments& args);

}  // namespace oplane
