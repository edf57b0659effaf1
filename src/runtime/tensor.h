#pragma once

#include "core/storage.h"
#include "core/view.h"
#include "runtime/handle_table.h"

namespace oplane {

// A view of a storage. While a plan is recorded, a placeholder has none: it is a view of the graph.
struct Tensor {
  Storage storage;
  View view;

  bool is_placeholder() const { return !storage; }
  // The first element.
  std::byte* data() const { return storage.data() + view.offset; }
};

using Tensors = HandleTable<Tensor>;

}  // namespace oplane
