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
    Tensor& tensor = tensors_[made.handle];
    if (tensor.view.late) tensor.settle(executor.actual(tensor.view).shape, made.owns_storage);
  }
}

}  // namespace oplane
