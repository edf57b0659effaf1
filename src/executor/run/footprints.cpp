#include "executor/run/footprints.h"

#include <algorithm>
#include <utility>

#include "core/cold.h"
#include "executor/walk.h"

namespace oplane {

OPLANE_COLD Footprints::Footprints(const Graph& graph, std::span<const View> sources,
                                   std::span<const View> results)
    : ranges_(graph.slots()) {
  std::vector<uint8_t> is_written(graph.slots());
  const auto cover = [&](const View& view, bool writes) {
    const Buffer& buffer = graph.buffer_of(view);
    if (buffer.kind != Buffer::Kind::kExternal) return;
    ranges_[buffer.slot] = ranges_[buffer.slot].united(view.span());
    if (writes && std::exchange(is_written[buffer.slot], 1) == 0) {
      written_.push_back({0, buffer.slot});
    }
  };
  for (const Node& node : graph.nodes()) {
    for_each_view(node, [&](const View& view) { cover(view, false); });
    for (const View& output : node.outputs) cover(output, true);
    can_fail_after_writing_ |= node.can_fail_after_writing();
  }
  for (const View& source : sources) cover(source, false);
  writes_external_ = !written_.empty();
  for (const View& result : results) {
    written_.push_back({0, ranges_.size()});
    ranges_.push_back(result.span());
  }
  clusters_.resize(written_.size());
}

void Footprints::read_layouts(std::span<const View* const> layouts, std::span<const View> results) {
  const auto is_row_major = [](const View* view) { return !view || view->is_contiguous(); };
  const bool was_plain = arrangement_.strides.empty();
  const bool is_plain = std::ranges::all_of(layouts, is_row_major);
  if (was_plain && is_plain) return;

  arrangement_.strides.clear();
  for (size_t i = 0; i < results.size(); ++i) {
    View view = results[i];
    if (!is_plain && !is_row_major(layouts[i])) view.strides = layouts[i]->strides;
    if (!is_plain) arrangement_.strides.push_back(view.strides);
    ranges_[ranges_.size() - results.size() + i] = view.span();
  }
}

size_t Footprints::root_of(size_t slot) {
  std::vector<Arrangement::Alias>& aliases = arrangement_.aliases;
  // Halving the path on the way keeps later searches short.
  while (aliases[slot].root != slot) slot = aliases[slot].root = aliases[aliases[slot].root].root;
  return slot;
}

OPLANE_COLD void Footprints::join(size_t a, size_t b) {
  std::vector<Arrangement::Alias>& aliases = arrangement_.aliases;
  while (aliases.size() < ranges_.size()) aliases.push_back({aliases.size(), 0});
  const size_t first = root_of(a);
  const size_t second = root_of(b);
  aliases[std::max(first, second)].root = std::min(first, second);
}

ByteRange Footprints::bytes_of(size_t slot, std::span<std::byte* const> addresses) const {
  if (slot >= addresses.size() || addresses[slot] == nullptr) return {};
  const auto address = static_cast<int64_t>(address_of(addresses[slot]));
  return {address + ranges_[slot].begin, address + ranges_[slot].end};
}

std::span<const Footprints::Cluster> Footprints::cluster_written(
    std::span<std::byte* const> addresses) {
  if (written_.size() > 1) {
    for (Ranked& writer : written_) writer.key = bytes_of(writer.index, addresses).begin;
    sort_by_key(written_);
  }
  size_t count = 0;
  for (const Ranked& writer : written_) {
    const ByteRange bytes = bytes_of(writer.index, addresses);
    if (bytes.empty()) continue;
    if (count == 0 || clusters_[count - 1].bytes.end <= bytes.begin) {
      clusters_[count++] = {bytes, writer.index};
    } else {
      clusters_[count - 1].bytes.end = std::max(clusters_[count - 1].bytes.end, bytes.end);
    }
  }
  return std::span(clusters_).first(count);
}

const Arrangement& Footprints::arrangement_of(const Launch& launch, std::span<const View> results) {
  read_layouts(launch.layouts, results);
  arrangement_.guards_results = can_fail_after_writing_ && !launch.layouts.empty();
  const std::span<std::byte* const> addresses = launch.addresses;
  std::vector<Arrangement::Alias>& aliases = arrangement_.aliases;
  aliases.clear();

  const std::span<const Cluster> clusters = cluster_written(addresses);
  for (size_t slot = 0; slot < addresses.size(); ++slot) {
    const ByteRange bytes = bytes_of(slot, addresses);
    if (bytes.empty()) continue;
    auto met = std::ranges::partition_point(
        clusters, [&](const Cluster& cluster) { return cluster.bytes.end <= bytes.begin; });
    for (; met != clusters.end() && met->bytes.begin < bytes.end; ++met) {
      if (met->slot != slot) join(met->slot, slot);
    }
  }
  const auto at = [&](size_t slot) { return static_cast<int64_t>(address_of(addresses[slot])); };
  for (size_t slot = 0; slot < aliases.size(); ++slot) {
    const size_t root = root_of(slot);
    if (root != slot) aliases[slot] = {root, at(slot) - at(root)};
  }
  return arrangement_;
}

}  // namespace oplane
