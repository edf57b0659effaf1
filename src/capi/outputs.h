#pragma once

#include <memory>
#include <span>

#include "capi/tensor.h"

namespace oplane::capi {

// An `out`, and the part of it that a run writes.
struct Output {
  std::shared_ptr<Descriptor> tensor;
  // Its offset counts from the tensor's first element.
  View written;
};

// Refuses outputs that may share memory. Of those without memory, only a repeated tensor is known
// to.
void require_apart(std::span<const Output> outputs);

}  // namespace oplane::capi
