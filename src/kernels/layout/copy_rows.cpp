// Copies that move bytes within a vector at most, so that one loop serves every element width.
#include <array>

#include "kernels/layout/copy_job.h"
#include "kernels/unroll.h"
#include "simd/functions.h"
#include "simd/shuffle.h"

namespace oplane::kernels {
namespace {

using Bytes = simd::Vec<uint8_t>;

constexpr ptrdiff_t kVector = simd::kVectorBytes;
constexpr ptrdiff_t kCacheLine = 64;

// memory.copy and memory.fill are calls out of wasm, which only a long run repays.
constexpr ptrdiff_t kLongRun = 512;

Bytes byte_numbers() {
  static constexpr std::array<uint8_t, kVector> kNumbers = {0, 1, 2,  3,  4,  5,  6,  7,
                                                            8, 9, 10, 11, 12, 13, 14, 15};
  return Bytes::load(kNumbers.data());
}

Bytes splat(ptrdiff_t value) { return Bytes::splat(static_cast<uint8_t>(value)); }

template <ptrdiff_t kPiece>
void copy_rows_by(const CopyJob job) {
  for (ptrdiff_t row = 0; row < job.rows; ++row) {
    const std::byte* const from = job.source(row);
    std::byte* const to = job.target(row);
    cover(job.row_bytes(), kPiece, [&](ptrdiff_t start) {
      constexpr size_t kMove = std::min(kPiece, kVector);
      unrolled<kPiece / kMove>(
          [&](size_t i) { std::memcpy(to + start + i * kMove, from + start + i * kMove, kMove); });
    });
  }
}

template <ptrdiff_t kPiece>
void fill_rows_by(const CopyJob job) {
  const Bytes repeat = byte_numbers() & splat(job.width - 1);
  for (ptrdiff_t row = 0; row < job.rows; ++row) {
    const std::byte* const from = job.source(row);
    Bytes element;
    if (job.width == 4) {
      element = Bytes::load_low<4>(from);
    } else if (job.width == 8) {
      element = Bytes::load_low<8>(from);
    } else if (job.width == 16) {
      element = Bytes::load(from);
    } else {
      element = zip_low(Bytes::splat(simd::load<uint8_t>(from)),
                        Bytes::splat(simd::load<uint8_t>(from + job.width - 1)));
    }
    const Bytes pattern = swizzle(element, repeat);
    std::byte* const to = job.target(row);
    if (job.row_bytes() >= kLongRun && all(pattern == Bytes::splat(pattern[0]))) {
      std::memset(to, pattern[0], static_cast<size_t>(job.row_bytes()));
      continue;
    }
    cover(job.row_bytes(), kPiece, [&](ptrdiff_t start) {
      unrolled<kPiece / kVector>([&](size_t i) { pattern.store(to + start + i * kVector); });
    });
  }
}

// Each vector of the target picks its bytes from |kStride| vectors of the source.
template <ptrdiff_t kStride>
void gather_rows_by(const CopyJob job) {
  constexpr auto kLoads = static_cast<size_t>(std::max<ptrdiff_t>(kStride, 1));
  const Bytes within = byte_numbers() & splat(job.width - 1);
  const Bytes element = byte_numbers() - within;
  Bytes wanted = kStride < 0 ? within - element : within;
  if constexpr (kStride > 0) unrolled<kLoads>([&](size_t /*unused*/) { wanted += element; });

  // No load goes past the last element wanted, since the gap after it may not exist.
  const ptrdiff_t last = kStride < 0 ? job.width - kVector : (kStride - 1) * (kVector - job.width);
  std::array<ptrdiff_t, kLoads> offsets;
  std::array<Bytes, kLoads> picks;
  unrolled<kLoads>([&](size_t i) {
    offsets[i] = std::min(static_cast<ptrdiff_t>(i) * kVector, last);
    picks[i] = wanted - splat(offsets[i]);
  });

  for (ptrdiff_t row = 0; row < job.rows; ++row) {
    const std::byte* const from = job.source(row);
    std::byte* const to = job.target(row);
    cover(job.row_bytes(), kVector, [&](ptrdiff_t start) {
      Bytes gathered = 0;
      unrolled<kLoads>([&](size_t i) {
        gathered |= swizzle(Bytes::load(from + start * kStride + offsets[i]), picks[i]);
      });
      gathered.store(to + start);
    });
  }
}

// Every other 4-byte element, which takes one shuffle of two vectors.
void gather_alternate_words(const CopyJob job) {
  using Words = simd::Vec<float>;
  constexpr ptrdiff_t kPiece = 2 * kVector;
  for (ptrdiff_t row = 0; row < job.rows; ++row) {
    const std::byte* const from = job.source(row);
    std::byte* const to = job.target(row);
    const auto gather = [&](ptrdiff_t start) {
      const std::byte* const pair = from + 2 * start;
      simd::shuffle<0, 2, 5, 7>(Words::load(pair), Words::load(pair + kVector - 4))
          .store(to + start);
    };
    ptrdiff_t start = 0;
    OPLANE_KEEP_ROLLED
    for (; start + kPiece <= job.row_bytes(); start += kPiece) {
      gather(start);
      gather(start + kVector);
    }
    if (job.row_bytes() - start > kVector) gather(start);
    if (job.row_bytes() > start) gather(job.row_bytes() - kVector);
  }
}

// For each width and each byte of kColumns interleaved vectors: 16 * its column + its place there.
template <size_t kColumns>
constexpr auto kOrigins = [] {
  std::array<std::array<uint8_t, kColumns * kVector>, 4> origins{};
  for (size_t log2_width = 0; log2_width < origins.size(); ++log2_width) {
    const size_t width = size_t{1} << log2_width;
    for (size_t byte = 0; byte < kColumns * kVector; ++byte) {
      const size_t element = byte / width;
      origins[log2_width][byte] = static_cast<uint8_t>(element % kColumns * kVector +
                                                       element / kColumns * width + byte % width);
    }
  }
  return origins;
}();

// kDistinct is 1 where every column is the same one, and otherwise kColumns.
template <size_t kColumns, size_t kDistinct>
void interleave_columns_by(const CopyJob job) {
  std::array<std::array<Bytes, kDistinct>, kColumns> picks;
  unrolled<kColumns>([&](size_t vector) {
    const Bytes origins = Bytes::load(&kOrigins<kColumns>[job.log2_width()][vector * kVector]);
    unrolled<kDistinct>([&](size_t column) {
      picks[vector][column] = kDistinct == 1 ? origins & (kVector - 1) : origins - column * kVector;
    });
  });
  cover(job.rows * job.width, kVector, [&](ptrdiff_t start) {
    std::array<Bytes, kDistinct> columns;
    unrolled<kDistinct>([&](size_t column) {
      columns[column] = Bytes::load(job.source(0, static_cast<ptrdiff_t>(column)) + start);
    });
    unrolled<kColumns>([&](size_t vector) {
      Bytes mixed = 0;
      unrolled<kDistinct>(
          [&](size_t column) { mixed |= swizzle(columns[column], picks[vector][column]); });
      mixed.store(job.to.data + start * ptrdiff_t{kColumns} + vector * kVector);
    });
  });
}

template <size_t kColumns>
void interleave(const CopyJob& job) {
  if (job.from.column_stride == 0) return interleave_columns_by<kColumns, 1>(job);
  interleave_columns_by<kColumns, kColumns>(job);
}

}  // namespace

void copy_rows(const CopyJob& job) {
  const ptrdiff_t bytes = job.row_bytes();
  if (bytes < 4) return copy_rows_by<2>(job);
  if (bytes < 8) return copy_rows_by<4>(job);
  if (bytes < kVector) return copy_rows_by<8>(job);
  if (bytes < kCacheLine) return copy_rows_by<kVector>(job);
  if (bytes < kLongRun) return copy_rows_by<kCacheLine>(job);
  for (ptrdiff_t row = 0; row < job.rows; ++row) {
    std::memcpy(job.target(row), job.source(row), static_cast<size_t>(bytes));
  }
}

void fill_rows(const CopyJob& job) {
  if (job.row_bytes() < kCacheLine) return fill_rows_by<kVector>(job);
  fill_rows_by<kCacheLine>(job);
}

void gather_rows(const CopyJob& job) {
  const ptrdiff_t stride = job.from.column_stride >> job.log2_width();
  if (stride == -1) return gather_rows_by<-1>(job);
  if (stride == 2 && job.width == 4) return gather_alternate_words(job);
  if (stride == 2) return gather_rows_by<2>(job);
  if (stride == 3) return gather_rows_by<3>(job);
  gather_rows_by<4>(job);
}

void interleave_columns(const CopyJob& job) {
  if (job.columns == 2) return interleave<2>(job);
  if (job.columns == 3) return interleave<3>(job);
  interleave<4>(job);
}

}  // namespace oplane::kernels
