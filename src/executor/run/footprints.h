#pragma once

#include <span>
#include <vector>

#include "executor/graph.h"
#include "executor/launch.h"
#include "executor/plan_inputs.h"
#include "executor/ranking.h"

namespace oplane {

// The memory that a graph touches around each slot's address, for finding out how a launch
// overlaps.
class Footprints {
 public:
  // `sources` are views of the graph, and `results` the row-major tensors that they are copied to.
  Footprints(const Graph& graph, std::span<const View> sources, std::span<const View> results);

  ByteRange reach(size_t slot) const { return ranges_[slot]; }

  // Whether a launch writes new tensors only, which nothing can overlap.
  bool is_plain(const Launch& launch) const { return launch.layouts.empty() && !writes_external_; }
  // Valid until the next call. Slots that are null or beyond the addresses overlap nothing.
  const Arrangement& arrangement_of(const Launch& launch, std::span<const View> results);

 private:
  // Memory that is written without a break, and the slot that writes its first byte.
  struct Cluster {
    ByteRange bytes;
    size_t slot;
  };

  void read_layouts(std::span<const View* const> layouts, std::span<const View> results);
  ByteRange bytes_of(size_t slot, std::span<std::byte* const> addresses) const;
  // In order of address, and apart.
  std::span<const Cluster> cluster_written(std::span<std::byte* const> addresses);
  void join(size_t a, size_t b);
  size_t root_of(size_t slot);

  std::vector<ByteRange> ranges_;
  // The slots that are written, by their address in the last launch.
  std::vector<Ranked> written_;
  std::vector<Cluster> clusters_;
  bool writes_external_ = false;
  bool can_fail_after_writing_ = false;
  Arrangement arrangement_;
};

}  // namespace oplane
