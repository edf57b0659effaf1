#include "runtime/reply.h"

namespace oplane {

Tensor& Reply::add(Storage storage, const View& view, bool owns_storage) {
  // The record comes first: a handle that `undo` did not know of would leak.
  Handle& handle = made_.emplace_back(Made{0, owns_storage}).handle;
  handle = tensors_.add(std::move(storage), view);
  handles_.push_back(handle);
  return tensors_[handle];
}

void Reply::undo() noexcept {
  for (const Made& made : made_) tensors_.release(made.handle);
  clear();
}

void Reply::settle(const Executor& executor) {
  for (const Made& made : made_) {
    auto& [storage, view] = tensors_[made.handle];
    if (!view.late) continue;
    view.shape = executor.actual(view).shape;
    view.late = {};
    if (!made.owns_storage) continue;
    view = View::dense(view.dtype, view.shape);
    storage.shrink(view.bytes());
  }
}

}  // namespace oplane
