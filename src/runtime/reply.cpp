#include "runtime/reply.h"

#include "core/cold.h"

namespace oplane {

Tensor& Reply::add(Storage storage, const View& view, bool owns_storage) {
  // The record comes first: a handle that `undo` did not know of would leak.
  Made& made = made_.push_back({0, owns_storage});
  const Handle handle = tensors_.add(std::move(storage), view);
  made.handle = handle;
  Tensor& tensor = tensors_[handle];
  handles_.push_back(handle);
  if (view.late) has_late_ = true;
  return tensor;
}

OPLANE_COLD void Reply::undo() noexcept {
  for (const Made& made : made_) tensors_.release(made.handle);
  clear();
}

void Reply::settle(const Executor& executor) {
  if (!has_late_) return;
  for (const Made& made : made_) {
    Tensor& tensor = tensors_[made.handle];
    if (tensor.view.late) tensor.settle(executor.actual(tensor.view).shape, made.owns_storage);
  }
}

}  // namespace oplane
