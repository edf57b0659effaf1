#include "lowering/recorder.h"

#include <algorithm>
#include <utility>

#include "core/hash.h"
#include "lowering/registry.h"

namespace oplane {

size_t Recorder::bucket_of(const void* identity, const View& layout) const {
  uint64_t hash = mixed(0, reinterpret_cast<uintptr_t>(identity));
  hash = mixed(hash, static_cast<uint64_t>(layout.offset));
  for (size_t dim = 0; dim < layout.rank(); ++dim) {
    hash = mixed(hash, static_cast<uint64_t>(layout.shape[dim]));
    hash = mixed(hash, static_cast<uint64_t>(layout.strides[dim]));
  }
  return static_cast<size_t>(hash) & (buckets_.size() - 1);
}

const View* Recorder::find(const void* identity, const View& layout) const {
  size_t index = buckets_.empty() ? kNoCapture : buckets_[bucket_of(identity, layout)];
  for (; index != kNoCapture; index = captures_[index].previous) {
    const Capture& capture = captures_[index];
    if (capture.identity == identity && capture.layout == layout) return &capture.in_graph;
  }
  return nullptr;
}

void Recorder::link(size_t index) {
  Capture& capture = captures_[index];
  capture.previous = std::exchange(buckets_[bucket_of(capture.identity, capture.layout)], index);
}

void Recorder::grow() {
  buckets_ = std::vector<size_t>(std::max<size_t>(2 * buckets_.size(), 8), kNoCapture);
  for (size_t index = 0; index < captures_.size(); ++index) link(index);
}

View Recorder::add_capture(const void* identity, const View& layout, int64_t storage_bytes) {
  if (captures_.size() == buckets_.size()) grow();
  // Room comes first, so that nothing can fail once the graph has the slot.
  captures_.reserve(buckets_.size());
  captures_.push_back({identity, layout, add_input(layout, storage_bytes)});
  link(captures_.size() - 1);
  return captures_.back().in_graph;
}

Executor Recorder::finish(std::vector<View> results, std::span<std::byte* const> addresses,
                          bool will_run_often) && {
  PlanOptions options = plan_options(platform_);
  options.emitter = kLinkedEmitter;
  options.will_run_often = will_run_often;
  return {std::move(graph_), std::move(results), addresses, options};
}

}  // namespace oplane
