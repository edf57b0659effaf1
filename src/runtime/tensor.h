#pragma once

#include "core/storage.h"
#include "core/view.h"
#include "runtime/handle_table.h"

namespace oplane {

class QueuedRun;

// A view of a storage. While a plan is recorded, a placeholder has none: it is a view of the graph.
struct Tensor {
  Storage storage;
  View view;
  // The run that will find its late size.
  const QueuedRun* awaited = nullptr;

  bool is_placeholder() const { return !storage; }
  // The first element.
  std::byte* data() const { return storage.data() + view.offset; }

  // Gives a late result its shape. A new one is packed, and returns the room that it did not need.
  void settle(const Dims& shape, bool owns_storage) {
    view.shape = shape;
    view.late = {};
    awaited = nullptr;
    if (!owns_storage) return;
    view = View::dense(view.dtype, shape);
    storage.shrink(view.bytes());
  }
};

using Tensors = HandleTable<Tensor>;

[[noreturn]] inline void refuse_busy(const char* what) {
  fail(Status::kBusy, "a queued run is using {}; await stream.synchronize() first", what);
}

}  // namespace oplane
