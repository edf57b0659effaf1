#include "executor/graph.h"

#include <algorithm>
#include <new>

#include "core/error.h"

namespace oplane {

View Graph::allocate(Buffer::Kind kind, View view) {
  view.buffer = static_cast<BufferId>(buffers_.size());
  buffers_.push_back({kind, {0, view.bytes()}, 0, {}});
  return view;
}

View Graph::external(const View& layout, int64_t storage_bytes) {
  View view = allocate(Buffer::Kind::kExternal, layout);
  buffers_.back().extent = {-layout.offset, storage_bytes - layout.offset};
  buffers_.back().slot = slots_++;
  view.offset = 0;
  return view;
}

View Graph::temporary(DType dtype, const Dims& shape, Late late) {
  return allocate(Buffer::Kind::kTemporary, View::dense(dtype, shape, 0, late));
}

View Graph::constant(DType dtype, const Dims& shape, const std::byte* elements) {
  const View view = allocate(Buffer::Kind::kConstant, View::dense(dtype, shape));
  // Two 32-bit pointers cannot lie further apart.
  if (view.bytes() > INT32_MAX) throw std::bad_alloc();
  buffers_.back().contents.assign(elements, elements + view.bytes());
  return view;
}

View Graph::iota(const Dims& shape) {
  return allocate(Buffer::Kind::kIota, View::dense(DType::kUInt32, shape));
}

void Graph::add(Node node) {
  const bool has_effect = node.sets_length || !std::ranges::all_of(node.outputs, &View::empty);
  if (has_effect) nodes_.push_back(std::move(node));
}

}  // namespace oplane
