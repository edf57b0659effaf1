#include "runtime/launcher.h"

namespace oplane {
namespace {

// A run that needs more takes far longer than allocating it does.
constexpr int64_t kLargestSpareWorkspace = 256 << 10;

}  // namespace

void Launcher::run(Executor& executor, const Storage* workspace) {
  if (workspace != nullptr) return run_in(executor, *workspace);
  const int64_t bytes = executor.workspace_size();
  if (bytes > kLargestSpareWorkspace) return run_in(executor, Storage(bytes));
  if (bytes > spare_workspace_.size()) spare_workspace_ = Storage(bytes);
  run_in(executor, spare_workspace_);
}

void Launcher::run_in(Executor& executor, const Storage& workspace) {
  for (const Tensor* tensor : tensors_) {
    if (tensor->storage.is_pinned()) refuse_busy("one of its tensors");
  }
  if (workspace.is_pinned()) refuse_busy("'workspace'");
  if (executor.is_shared()) refuse_busy("the plan");
  executor.run(launch(workspace));
  reply_.settle(executor);
}

}  // namespace oplane
