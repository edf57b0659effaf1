#include <array>

#include "kernels/copy/job.h"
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

#ifndef TR
#define TR 64
#define TC 32
#endif
template <class T>
[[gnu::flatten]] void transpose_tiles(const CopyJob job) {
  constexpr ptrdiff_t kSide = simd::Vec<T>::kLanes;
  const ptrdiff_t tile_rows = std::min<ptrdiff_t>(job.rows, TR);
  const ptrdiff_t tile_columns = std::min<ptrdiff_t>(job.columns, TC);
  cover(job.rows, tile_rows, [&](ptrdiff_t top) {
    cover(job.columns, tile_columns, [&](ptrdiff_t left) {
      cover(tile_rows, kSide, [&](ptrdiff_t row) {
        cover(tile_columns, kSide,
              [&](ptrdiff_t column) { transpose_square<T>(job, top + row, left + column); });
      });
    });
  });
}

}  // namespace

void transpose(const CopyJob& job) {
  if (job.width == 1) return transpose_tiles<uint8_t>(job);
  if (job.width == 2) return transpose_tiles<uint16_t>(job);
  if (job.width == 4) return transpose_tiles<uint32_t>(job);
  transpose_tiles<uint64_t>(job);
}

}  // namespace oplane::kernels
