#pragma once

#include <span>

#include "executor/executor.h"
#include "executor/tracer.h"
#include "runtime/reply.h"

namespace oplane {

// Phase 2 of an eager call or a plan: bind the externals, then the results, then run.
class Launcher {
 public:
  Launcher(Reply& reply, Tracer& tracer) : reply_(reply), tracer_(tracer) {}

  void clear() {
    tensors_.clear();
    addresses_.clear();
    layouts_.clear();
  }
  // An external, or a new result.
  void bind(const Tensor& tensor) {
    tensors_.push_back(&tensor);
    addresses_.push_back(tensor.data());
  }
  // A result in the caller's tensor. Either all results are, or none.
  void bind_out(const Tensor& tensor) {
    bind(tensor);
    layouts_.push_back(&tensor.view);
  }
  std::span<std::byte* const> addresses() const { return addresses_.span(); }
  std::span<const Tensor* const> tensors() const { return tensors_.span(); }
  Launch launch(const Storage& workspace) const {
    return {addresses_.span(),
            layouts_.span(),
            workspace.data(),
            workspace.size(),
            tracer_.enabled ? &tracer_ : nullptr,
            workers};
  }

  // Lends a workspace if `workspace` is null.
  void run(Executor& executor, const Storage* workspace = nullptr);

  size_t spare_bytes() const {
    return spare_workspace_ ? static_cast<size_t>(spare_workspace_.size()) : 0;
  }
  void free_spare() noexcept { spare_workspace_ = {}; }
  void free_lists() {
    tensors_ = {};
    addresses_ = {};
    layouts_ = {};
  }

  Workers* workers = nullptr;

 private:
  Storage lend(int64_t bytes);

  Reply& reply_;
  Tracer& tracer_;
  ReusedList<const Tensor*> tensors_;
  ReusedList<std::byte*> addresses_;
  ReusedList<const View*> layouts_;
  Storage spare_workspace_;
};

}  // namespace oplane
