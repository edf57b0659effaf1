#include "runtime/plans/backlog.h"

namespace oplane {

struct Backlog::Entry {
  std::vector<Storage> storages;
  std::vector<Reply::Made> late_results;
  // Its own, since it may run on another thread.
  Tracer tracer;
  std::optional<QueuedRun> run;
};

Backlog::Backlog(Tensors& tensors, Tracer& tracer) : tensors_(tensors), tracer_(tracer) {}
Backlog::~Backlog() = default;

const Storage& Backlog::lend(int64_t bytes) {
  if (!lent_workspace_ || lent_workspace_.size() < bytes) lent_workspace_ = Storage(bytes);
  return lent_workspace_;
}

void Backlog::add(const Executor& executor, const Launcher& launcher, const Reply& reply,
                  const Storage* workspace) {
  auto entry = std::make_unique<Entry>();
  entry->storages.push_back(workspace != nullptr ? *workspace : lend(executor.workspace_size()));
  for (const Tensor* tensor : launcher.tensors()) entry->storages.push_back(tensor->storage);
  std::vector<View> late_views;
  for (const Reply::Made& made : reply.made()) {
    if (!tensors_[made.handle].view.late) continue;
    entry->late_results.push_back(made);
    late_views.push_back(tensors_[made.handle].view);
  }
  Launch launch = launcher.launch(entry->storages.front());
  if (launch.observer != nullptr) launch.observer = &entry->tracer;
  entry->run.emplace(executor, launch, std::move(late_views));

  Entry& added = *entries_.emplace_back(std::move(entry));
  for (Storage& storage : added.storages) storage.pin();
  for (const Reply::Made& made : added.late_results) tensors_[made.handle].awaited = &*added.run;
  queue_.push(*added.run);
}

void Backlog::cancel(size_t age) { entries_[oldest_ + age]->run->cancel(); }

bool Backlog::can_collect() const {
  return oldest_ < entries_.size() && entries_[oldest_]->run->is_over();
}

void Backlog::collect() {
  const std::unique_ptr<Entry> entry = std::move(entries_[oldest_++]);
  if (2 * oldest_ >= entries_.size()) {
    entries_.erase(entries_.begin(), entries_.begin() + static_cast<ptrdiff_t>(oldest_));
    oldest_ = 0;
  }
  if (entries_.empty()) lent_workspace_ = {};
  for (Storage& storage : entry->storages) storage.unpin();
  entry->storages.clear();

  entry->run->check();
  for (size_t i = 0; i < entry->late_results.size(); ++i) {
    // The host may have released the handle, and been given it again for another tensor.
    const auto [handle, owns_storage] = entry->late_results[i];
    if (!tensors_.contains(handle) || tensors_[handle].awaited != &*entry->run) continue;
    tensors_[handle].settle(entry->run->late_views()[i].shape, owns_storage);
  }
  tracer_.append(entry->tracer);
}

}  // namespace oplane
