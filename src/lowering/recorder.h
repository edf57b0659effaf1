// Phase 1 for every interface: calls go into one graph, which becomes an executor.
#pragma once

#include <span>
#include <vector>

#include "executor/executor.h"
#include "lowering/call.h"

namespace oplane {

// It gives the caller's tensors their slots, from 0 on, but keeping them alive is up to the layer
// above. A function that throws adds no node and no slot.
class Recorder {
 public:
  explicit Recorder(const Platform& platform) : platform_(platform) {}

  const Graph& graph() const { return graph_; }

  // Gives a tensor the next slot, and returns what stands for it in calls. `layout` is relative to
  // a storage of `storage_bytes`.
  View add_input(const View& layout, int64_t storage_bytes) {
    return graph_.external(layout, storage_bytes);
  }
  // The same for a tensor that may come again, which then keeps its slot. `identity` tells its
  // storage from all others. For a new slot, `holder` is appended to `holders`.
  template <class Holder>
  View capture(const void* identity, const View& layout, int64_t storage_bytes,
               std::vector<Holder>& holders, const Holder& holder) {
    if (const View* known = find(identity, layout)) return *known;
    holders.push_back(holder);
    try {
      return add_capture(identity, layout, storage_bytes);
    } catch (...) {
      holders.pop_back();
      throw;
    }
  }

  // See `lower` and `lower_outs`.
  Results record(const Call& call) { return lower(graph_, platform_, call); }
  Results record_outs(Results results, std::span<const View> outs) {
    return lower_outs(graph_, platform_, std::move(results), outs);
  }
  // Forgets the calls since `graph().mark()` was `mark`. Their tensors keep their slots, unused.
  void roll_back(size_t mark) { graph_.roll_back(mark); }

  // Plans what was recorded; see Executor's constructor.
  Executor finish(std::vector<View> results, std::span<std::byte* const> addresses,
                  bool will_run_often = false) &&;

 private:
  static constexpr size_t kNoCapture = SIZE_MAX;

  struct Capture {
    const void* identity;
    View layout;
    View in_graph;
    // The one before it in its bucket.
    size_t previous = kNoCapture;
  };

  const View* find(const void* identity, const View& layout) const;
  View add_capture(const void* identity, const View& layout, int64_t storage_bytes);
  size_t bucket_of(const void* identity, const View& layout) const;
  void link(size_t index);
  void grow();

  const Platform& platform_;
  Graph graph_;
  // A hash table of its own, since std::unordered_map would add kilobytes to the wasm module.
  std::vector<Capture> captures_;
  // The latest capture of each bucket. Their number is a power of two.
  std::vector<size_t> buckets_;
};

}  // namespace oplane
