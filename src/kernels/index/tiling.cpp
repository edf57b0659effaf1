#include <algorithm>

#include "kernels/index/indexed.h"
#include "kernels/unroll.h"

namespace oplane::kernels {
namespace {

constexpr size_t kTileBytes = 64 << 10;
// A shorter line does not repay its call.
constexpr size_t kLongLine = 16;
// Lines that run across the innermost axis come back to their cache lines, so they stay this short.
constexpr size_t kCrossingLine = 256;

}  // namespace

Tiling::Tiling(Transfer transfer, DType dtype, Engine engine, const Places& start, uintptr_t pitch,
               std::span<const TableAxis> axes)
    : line_{start, {}, pitch, width_of(dtype)} {
  size_t& item = line_.item_bytes;
  OPLANE_KEEP_ROLLED
  for (size_t i = axes.size(); i-- > 0;) {
    const TableAxis& axis = axes[i];
    if (axis.size == 1) continue;
    if (rank_ == 0 && transfer == Transfer::kTake && axis.step == Places{0, item, item}) {
      item *= axis.size;
    } else if (rank_ > 0 &&
               axis.step == Places{}.moved(axes_[rank_ - 1].step, axes_[rank_ - 1].size)) {
      axes_[rank_ - 1].size *= axis.size;
    } else {
      axes_[rank_++] = axis;
    }
  }
  function_ = line_function(transfer, dtype, item, engine);

  // Writes along two axes that stay in one place of the table must keep their order.
  const auto stays = [](const TableAxis& axis) { return axis.size > 1 && axis.step.table == 0; };
  const bool may_reorder = transfer == Transfer::kTake || std::ranges::count_if(axes_, stays) < 2;
  size_t longest = 0;
  OPLANE_KEEP_ROLLED
  for (size_t i = 1; may_reorder && i < rank_ && axes_[longest].size < kLongLine; ++i) {
    if (axes_[i].size > axes_[longest].size) longest = i;
  }
  // The innermost axis becomes the rows.
  std::swap(axes_[0], axes_[longest]);
  if (longest > 1) std::swap(axes_[1], axes_[longest]);

  const size_t items = std::max<size_t>(kTileBytes / item, 1);
  tile_columns_ = std::min(axes_[0].size, longest == 0 ? items : std::min(items, kCrossingLine));
  tile_rows_ = items / tile_columns_;
  tiles_ = divide_up(axes_[0].size, tile_columns_) * divide_up(axes_[1].size, tile_rows_);
  OPLANE_KEEP_ROLLED
  for (size_t i = 2; i < rank_; ++i) tiles_ *= axes_[i].size;
}

void Tiling::run(size_t first, size_t last) const noexcept {
  Line line = line_;
  line.axis = axes_[0];
  for (size_t tile = first; tile < last; ++tile) {
    line.start = line_.start;
    size_t digits = tile;
    // Moves to the tile's place along an axis, and returns how much of the axis it covers.
    const auto enter = [&](const TableAxis& axis, size_t extent) {
      const size_t places = divide_up(axis.size, extent);
      const size_t offset = digits % places * extent;
      digits /= places;
      line.start = line.start.moved(axis.step, offset);
      return std::min(extent, axis.size - offset);
    };
    line.axis.size = enter(axes_[0], tile_columns_);
    size_t rows = enter(axes_[1], tile_rows_);
    OPLANE_KEEP_ROLLED
    for (size_t i = 2; i < rank_; ++i) enter(axes_[i], 1);
    OPLANE_KEEP_ROLLED
    for (; rows != 0; --rows, line.start = line.start.moved(axes_[1].step, 1)) function_(line);
  }
}

}  // namespace oplane::kernels
