#pragma once

#include <oplane.h>

#include <memory>
#include <string_view>

#include "core/view.h"

namespace oplane::capi {

// No two chains have the same, so an intermediate that outlives its chain is still told apart.
using ChainId = uint64_t;
inline constexpr ChainId kNoChain = 0;

// Elements in the caller's memory. A handle shares this with the executors planned with it.
struct Descriptor {
  std::byte* data = nullptr;
  int64_t bytes = 0;
  // As created.
  View capacity;
  // Smaller than the capacity's once a late result has been written.
  Dims shape;
  // Set for an intermediate, which has no memory: its capacity is a view of that chain's graph.
  ChainId chain = kNoChain;

  View view() const;
  // Null while there is no memory.
  std::byte* first_element() const { return data == nullptr ? nullptr : data + capacity.offset; }
};

void refuse_intermediate(const Descriptor& tensor, std::string_view name);

OplaneTensorInfo info_of(const View& view);

}  // namespace oplane::capi

struct OplaneTensor {
  std::shared_ptr<oplane::capi::Descriptor> shared;
};
