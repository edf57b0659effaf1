#pragma once

#include <span>

#include "executor/executor.h"
#include "runtime/reused_list.h"
#include "runtime/tensor.h"

namespace oplane {

// The tensors that one call returns. They are all made before anything runs, so that running out of
// memory writes nothing.
class Reply {
 public:
  struct Made {
    Handle handle;
    bool owns_storage;
  };

  Reply(Tensors& tensors, StoragePool& storages) : tensors_(tensors), storages_(storages) {}

  std::span<const Handle> handles() const { return handles_.span(); }
  std::span<const Made> made() const { return made_.span(); }

  void clear() {
    handles_.clear();
    made_.clear();
    has_late_ = false;
  }
  void free_lists() {
    handles_ = {};
    made_ = {};
  }
  // Releases the handles that were made for it.
  void undo() noexcept;

  void add_existing(Handle handle) { handles_.push_back(handle); }
  // A new handle; without a storage, a placeholder.
  Tensor& add_view(const Storage& storage, const View& view) { return add(storage, view, false); }
  // A new handle on a new storage. The view is row-major.
  Tensor& add_new(const View& view) { return add(storages_.allocate(view.bytes()), view, true); }

  // Gives late dimensions the sizes that the run found, and returns the room they did not need.
  void settle(const Executor& executor);

 private:
  Tensor& add(Storage storage, const View& view, bool owns_storage);

  Tensors& tensors_;
  StoragePool& storages_;
  ReusedList<Handle> handles_;
  ReusedList<Made> made_;
  bool has_late_ = false;
};

}  // namespace oplane
