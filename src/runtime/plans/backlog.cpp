#include "runtime/plans/backlog.h"

namespace oplane {

Backlog::Backlog(Tensors& tensors, Tracer& tracer) : tensors_(tensors), tracer_(tracer) {}
Backlog::~Backlog() = default;

Storage Backlog::lend(int64_t bytes) const {
  return lent_workspace_ && bytes <= lent_workspace_.size() ? lent_workspace_ : Storage(bytes);
}

void Backlog::add(const Executor& executor, const Launcher& launcher, const Reply& reply,
                  const Storage* workspace) {
  Held held;
  held.storages.push_back(workspace != nullptr ? *workspace : lend(executor.workspace_size()));
  for (const Tensor* tensor : launcher.tensors()) held.storages.push_back(tensor->storage);
  std::vector<View> late_views;
  for (const Reply::Made& made : reply.made()) {
    if (!tensors_[made.handle].view.late) continue;
    held.late_results.push_back(made);
    late_views.push_back(tensors_[made.handle].view);
  }
  const Launch launch = launcher.launch(held.storages.front());

  auto& added = pending_.add(queue_, std::move(held), executor, launch, std::move(late_views));
  const Storage& used = added.held.storages.front();
  if (workspace == nullptr && 2 * executor.workspace_size() >= used.size()) {
    lent_workspace_ = used;
    last_in_need_ = &added.run;
  }
  for (Storage& storage : added.held.storages) storage.pin();
  for (const Reply::Made& made : added.held.late_results)
    tensors_[made.handle].awaited = &added.run;
}

void Backlog::collect() {
  const auto done = pending_.collect();
  auto& [storages, late_results] = done->held;
  if (&done->run == last_in_need_) lent_workspace_ = {};
  for (Storage& storage : storages) storage.unpin();
  storages.clear();

  done->run.check();
  for (size_t i = 0; i < late_results.size(); ++i) {
    // The host may have released the handle, and been given it again for another tensor.
    const auto [handle, owns_storage] = late_results[i];
    if (!tensors_.contains(handle) || tensors_[handle].awaited != &done->run) continue;
    tensors_[handle].settle(done->run.late_views()[i].shape, owns_storage);
  }
  tracer_.append(done->tracer);
}

}  // namespace oplane
