#include <array>

#include "kernels/layout/copy_job.h"
#include "kernels/unroll.h"
#include "simd/shuffle.h"

namespace oplane::kernels {
namespace {

// Transposes the square of one vector a side whose corner is at `row` and `column`.
template <class T>
[[gnu::always_inline]] inline void transpose_square(const CopyJob& job, ptrdiff_t row,
                                                    ptrdiff_t column) {
  constexpr size_t kSide = simd::Vec<T>::kLanes;
  constexpr ptrdiff_t kWidth = sizeof(T);
  const std::byte* const from = job.from.data + row * kWidth + column * job.from.column_stride;
  std::byte* const to = job.to.data + row * job.to.row_stride + column * kWidth;

  std::array<simd::Vec<T>, kSide> square;
  unrolled<kSide>([&](size_t i) {
    square[i] = simd::Vec<T>::load(from + static_cast<ptrdiff_t>(i) * job.from.column_stride);
  });
  // Each perfect shuffle rotates the bits of an element's index by one.
  unrolled<std::countr_zero(kSide)>([&](size_t /*unused*/) {
    const auto before = square;
    unrolled<kSide / 2>([&](size_t i) {
      square[2 * i] = zip_low(before[i], before[i + kSide / 2]);
      square[2 * i + 1] = zip_high(before[i], before[i + kSide / 2]);
    });
  });
  unrolled<kSide>(
      [&](size_t i) { square[i].store(to + static_cast<ptrdiff_t>(i) * job.to.row_stride); });
}

// Follows the source's dense direction, so that each of its cache lines is read once.
template <class T>
[[gnu::flatten]] void transpose_tile(const CopyJob& tile) {
  constexpr ptrdiff_t kSide = simd::Vec<T>::kLanes;
  const CopyJob job = tile;  // A local cannot alias the stores.
  cover(job.columns, kSide, [&](ptrdiff_t column) {
    cover(job.rows, kSide, [&](ptrdiff_t row) { transpose_square<T>(job, row, column); });
  });
}

constexpr std::array kTransposeTile = {transpose_tile<uint8_t>, transpose_tile<uint16_t>,
                                       transpose_tile<uint32_t>, transpose_tile<uint64_t>};

constexpr ptrdiff_t kTileRows = 64;
constexpr ptrdiff_t kTileRowBytes = 256;

// Rows that are a multiple of this apart compete for a few sets of the cache, each with kWays
// lines.
constexpr ptrdiff_t kConflictingStride = 512;
constexpr ptrdiff_t kWays = 8;

// Splits [0, length) into pieces of `size`. A last one shorter than `least` reaches back.
[[gnu::always_inline]] inline void split(ptrdiff_t length, ptrdiff_t size, ptrdiff_t least,
                                         const auto& piece) {
  for (ptrdiff_t next = 0; next < length; next += size) {
    const ptrdiff_t start = std::min(next, length - least);
    piece(start, std::min(size, length - start));
  }
}

}  // namespace

void transpose(const CopyJob& job) {
  const size_t log2_width = job.log2_width();
  const ptrdiff_t side = ptrdiff_t{simd::kVectorBytes} >> log2_width;
  // Conflicting rows would be evicted half written, so each tile is put together elsewhere first.
  const bool staged = job.to.row_stride % kConflictingStride == 0 && job.rows > kWays;
  alignas(64) std::array<std::byte, kTileRows * kTileRowBytes> stage;

  split(job.rows, kTileRows, side, [&](ptrdiff_t top, ptrdiff_t rows) {
    split(job.columns, kTileRowBytes >> log2_width, side, [&](ptrdiff_t left, ptrdiff_t columns) {
      const Plane<const std::byte> from{job.source(top, left), job.width, job.from.column_stride};
      const Plane<std::byte> to{job.target(top, left), job.to.row_stride, job.width};
      const auto first_stop =
          staged ? Plane<std::byte>{stage.data(), kTileRowBytes, job.width} : to;
      kTransposeTile[log2_width]({job.width, rows, columns, from, first_stop});
      if (staged)
        copy_rows({job.width, rows, columns, {stage.data(), kTileRowBytes, job.width}, to});
    });
  });
}

}  // namespace oplane::kernels
