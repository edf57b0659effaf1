#include "executor/queue.h"

#include <new>
#include <utility>

namespace oplane {

QueuedRun::QueuedRun(const Executor& executor, const Launch& launch, std::vector<View> late_views)
    : executor_(executor.share()),
      addresses_(launch.addresses.begin(), launch.addresses.end()),
      launch_(launch),
      late_views_(std::move(late_views)) {
  executor.check_workspace(launch.workspace_bytes);
  layouts_.reserve(launch.layouts.size());
  for (const View* layout : launch.layouts) {
    layout_pointers_.push_back(layout != nullptr ? &layouts_.emplace_back(*layout) : nullptr);
  }
  launch_.addresses = addresses_;
  launch_.layouts = layout_pointers_;
}

void QueuedRun::cancel() {
  State expected = State::kWaiting;
  state_.compare_exchange_strong(expected, State::kCancelled);
}

void QueuedRun::check() const {
  if (error_) throw Error(*error_);
  if (status_ == Status::kAborted) fail(status_, "the run was cancelled before it started");
  if (status_ != Status::kOk) throw std::bad_alloc();
}

bool QueuedRun::advance(int64_t work) noexcept {
  try {
    State state = State::kWaiting;
    if (state_.compare_exchange_strong(state, State::kRunning)) executor_.begin(launch_);
    if (state == State::kCancelled) {
      status_ = Status::kAborted;
      return true;
    }
    if (!executor_.advance(work)) return false;
    for (View& view : late_views_) view = executor_.actual(view);
  } catch (Error& error) {
    error_ = std::move(error);
  } catch (...) {
    status_ = Status::kOutOfMemory;
  }
  return true;
}

void Queue::push(QueuedRun& run) {
  const std::lock_guard lock(mutex_);
  (first_ != nullptr ? last_->next_ : first_) = &run;
  last_ = &run;
  changed_.notify_all();
}

bool Queue::is_idle() {
  const std::lock_guard lock(mutex_);
  return first_ == nullptr;
}

void Queue::advance(int64_t work) {
  if (is_idle() || !first_->advance(work)) return;
  const std::lock_guard lock(mutex_);
  // Its owner may destroy it as soon as it is over.
  std::exchange(first_, first_->next_)->state_ = QueuedRun::State::kOver;
  changed_.notify_all();
}

QueueThread::QueueThread(Queue& queue, void (*on_finished)())
    : queue_(queue), thread_([this, on_finished] {
        while (wait_for_work()) {
          queue_.advance(INT64_MAX);
          if (on_finished != nullptr) on_finished();
        }
      }) {}

QueueThread::~QueueThread() {
  {
    const std::lock_guard lock(queue_.mutex_);
    is_stopping_ = true;
    queue_.changed_.notify_all();
  }
  thread_.join();
}

bool QueueThread::wait_for_work() {
  std::unique_lock lock(queue_.mutex_);
  queue_.changed_.wait(lock, [&] { return is_stopping_ || queue_.first_ != nullptr; });
  return queue_.first_ != nullptr;
}

void QueueThread::wait(const QueuedRun* run) {
  std::unique_lock lock(queue_.mutex_);
  queue_.changed_.wait(lock, [&] { return run != nullptr ? run->is_over() : !queue_.first_; });
}

}  // namespace oplane
