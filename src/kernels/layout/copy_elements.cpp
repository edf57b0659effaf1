#include <array>
#include <cstdlib>
#include <cstring>

#include "kernels/layout/copy_job.h"
#include "kernels/unroll.h"

namespace oplane::kernels {
namespace {

template <size_t Width>
void copy_tile(const CopyJob& tile) {
  const CopyJob job = tile;  // A local cannot alias the stores.
  for (ptrdiff_t row = 0; row < job.rows; ++row) {
    const std::byte* const from = job.source(row);
    std::byte* const to = job.target(row);
    ptrdiff_t column = 0;
    const auto move = [&](size_t /*unused*/) {
      std::memcpy(to + column * job.to.column_stride, from + column * job.from.column_stride,
                  Width);
      ++column;
    };
    while (column + 4 <= job.columns) unrolled<4>(move);
    OPLANE_KEEP_ROLLED
    while (column < job.columns) move(0);
  }
}

constexpr std::array kCopyTile = {copy_tile<1>, copy_tile<2>, copy_tile<4>, copy_tile<8>,
                                  copy_tile<16>};

constexpr ptrdiff_t kFewColumns = 8;
constexpr ptrdiff_t kLongTile = 256;
constexpr ptrdiff_t kShortTile = 32;

}  // namespace

void copy_elements(const CopyJob& job) {
  CopyJob whole = job;
  // The inner loop should be long. Where that makes it jump over what later rows need, or the
  // source is transposed, strips of columns keep those cache lines until they are used.
  ptrdiff_t strip = whole.columns;
  if (whole.columns < kFewColumns && whole.rows > whole.columns) {
    whole.swap_axes();
    strip = kLongTile;
  } else if (whole.rows > 1 &&
             std::abs(whole.from.row_stride) < std::abs(whole.from.column_stride)) {
    strip = whole.rows < kFewColumns ? kLongTile : kShortTile;
  }
  CopyJob tile = whole;
  for (ptrdiff_t column = 0; column < whole.columns; column += strip) {
    tile.columns = std::min(strip, whole.columns - column);
    tile.from.data = whole.source(0, column);
    tile.to.data = whole.target(0, column);
    kCopyTile[job.log2_width()](tile);
  }
}

}  // namespace oplane::kernels
