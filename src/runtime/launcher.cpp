#include "runtime/launcher.h"

namespace oplane {
namespace {

// A run that needs more takes far longer than allocating it does.
constexpr int64_t kLargestSpareWorkspace = 256 << 10;

}  // namespace

void Launcher::run(Executor& executor, const Storage* workspace) {
  Storage temporary;
  if (workspace == nullptr) {
    const int64_t bytes = executor.workspace_size();
    Storage& lent = bytes > kLargestSpareWorkspace ? temporary : spare_workspace_;
    if (bytes > spare_workspace_.size()) lent = Storage(bytes);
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
