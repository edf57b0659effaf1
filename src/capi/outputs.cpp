#include "capi/outputs.h"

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
  oplane::require_apart("outs", outputs.size(), [&](size_t i, size_t j) {
    return may_share_memory(outputs[i], outputs[j]);
  });
}

}  // namespace oplane::capi
