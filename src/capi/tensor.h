#pragma once

#include <oplane.h>

#include <memory>

#include "core/view.h"

namespace oplane::capi {

// Elements in the caller's memory. A handle shares this with the executors planned with it.
struct Descriptor {
  std::byte* data = nullptr;
  int64_t bytes = 0;
  // As created.
  View capacity;
  // Smaller than the capacity's once a late result has been written.
  Dims shape;

  View view() const;
  // Null while there is no memory.
  std::byte* first_element() const { return data == nullptr ? nullptr : data + capacity.offset; }
};

OplaneTensorInfo info_of(const View& view);

}  // namespace oplane::capi

struct OplaneTensor {
  std::shared_ptr<oplane::capi::Descriptor> shared;
};
