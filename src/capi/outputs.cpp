#include "capi/outputs.h"

#include "core/error.h"
#include "core/overlap.h"

namespace oplane::capi {
namespace {

// As a view of the whole address space.
View placed(const Output& output) {
  View view = output.written;
  view.buffer = 0;
  view.offset += static_cast<int64_t>(reinterpret_cast<uintptr_t>(output.tensor->first_element()));
  return view;
}

bool may_share_memory(const Output& a, const Output& b) {
  const bool are_placed = a.tensor->data != nullptr && b.tensor->data != nullptr;
  return (are_placed || a.tensor == b.tensor) && may_overlap(placed(a), placed(b));
}

}  // namespace

void require_apart(std::span<const Output> outputs) {
  for (size_t second = 1; second < outputs.size(); ++second) {
    for (size_t first = 0; first < second; ++first) {
      if (!may_share_memory(outputs[first], outputs[second])) continue;
      fail(Status::kOverlap,
           "tensors {} and {} of 'outs' share memory; expected a separate place for each result",
           first, second);
    }
  }
}

}  // namespace oplane::capi
