#include "runtime/launcher.h"

namespace oplane {
namespace {

// A run that needs more takes far longer than allocating it does.
constexpr int64_t kLargestSpareWorkspace = 256 << 10;

}  // namespace

Storage Launcher::lend(int64_t bytes) {
  if (spare_workspace_ && bytes <= spare_workspace_.size()) return spare_workspace_;
  Storage workspace(bytes);
  if (bytes <= kLargestSpareWorkspace) spare_workspace_ = workspace;
  return workspace;
}

void Launcher::run(Executor& executor, const Storage* workspace) {
  // A reference of its own, since the spare may be freed during the run.
  Storage lent;
  if (workspace == nullptr) {
    lent = lend(executor.workspace_size());
    workspace = &lent;
  }
  for (const Tensor* tensor : tensors_) {
    if (tensor->storage.is_pinned()) refuse_busy("one of its tensors");
  }
  if (workspace->is_pinned()) refuse_busy("'workspace'");
  if (executor.is_shared()) refuse_busy("the plan");
  executor.run(launch(*workspace));
  reply_.settle(executor);
}

}  // namespace oplane
