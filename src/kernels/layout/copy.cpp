// Puts a copy in a standard form, and picks the fastest way to do it.
#include "kernels/layout/copy.h"

#include <array>
#include <cstdlib>

#include "kernels/layout/copy_job.h"
#include "simd/vec.h"

namespace oplane::kernels {
namespace {

constexpr ptrdiff_t kVector = simd::kVectorBytes;

// Makes columns the axis along which the target is densest, ascending, and as long as can be.
void normalise(CopyJob& job) {
  if (job.columns == 1 ||
      (job.rows > 1 && std::abs(job.to.row_stride) < std::abs(job.to.column_stride))) {
    job.swap_axes();
  }
  if (job.to.column_stride < 0) {
    job.from = {job.source(0, job.columns - 1), job.from.row_stride, -job.from.column_stride};
    job.to = {job.target(0, job.columns - 1), job.to.row_stride, -job.to.column_stride};
  }
  if (job.rows > 1 && job.to.row_stride == int64_t{job.columns} * job.to.column_stride &&
      job.from.row_stride == int64_t{job.columns} * job.from.column_stride) {
    job.columns *= std::exchange(job.rows, 1);
  }
}

// One short row, repeated over a contiguous target: what is written so far becomes a longer row.
void repeat_row(CopyJob job) {
  const ptrdiff_t total = job.rows * job.row_bytes();
  ptrdiff_t done = job.row_bytes();
  job.rows = 1;
  copy_rows(job);
  std::byte* const start = job.to.data;
  constexpr ptrdiff_t kLargestSeed = 4096;
  for (ptrdiff_t seed = done; done < total; seed = done <= kLargestSeed ? done : seed) {
    const ptrdiff_t bytes = std::min(seed, total - done);
    copy_rows({1, 1, bytes, {start, 0, 1}, {start + done, 0, 1}});
    done += bytes;
  }
}

void copy_with_vectors(CopyJob& job);

void copy_dense_rows(CopyJob& job) {
  const ptrdiff_t bytes = job.row_bytes();
  if (job.rows > 1 && bytes <= kVector && std::has_single_bit(static_cast<size_t>(bytes))) {
    job.width = bytes;  // Each row is one wider element.
    job.columns = 1;
    return copy_with_vectors(job);
  }
  if (job.from.row_stride == 0 && job.to.row_stride == bytes && bytes < 4 * kVector &&
      job.rows > 16) {
    return repeat_row(job);
  }
  copy_rows(job);
}

void copy_with_vectors(CopyJob& job) {
  normalise(job);
  const ptrdiff_t width = job.width;
  const ptrdiff_t stride = job.from.column_stride;
  if (job.to.column_stride != width || job.columns == 1) return copy_elements(job);
  if (stride == width) return copy_dense_rows(job);

  const bool long_rows = job.row_bytes() >= kVector;
  const bool has_lanes = width < kVector;
  const bool dense_columns =
      has_lanes && job.from.row_stride == width && job.rows * width >= kVector;
  if (dense_columns && job.columns <= 4 && job.to.row_stride == job.row_bytes() &&
      (stride == 0 || job.row_bytes() % kVector != 0)) {
    return interleave_columns(job);
  }
  if (!long_rows) return copy_elements(job);
  if (stride == 0) return fill_rows(job);
  if (dense_columns) return transpose(job);
  if (has_lanes &&
      (stride == -width || stride == 2 * width || stride == 3 * width || stride == 4 * width)) {
    return gather_rows(job);
  }
  copy_elements(job);
}

void copy_with_scalars(CopyJob& job) {
  normalise(job);
  copy_elements(job);
}

template <ptrdiff_t kWidth, void (*kCopy)(CopyJob&)>
void start(size_t rows, size_t columns, const Plane<const std::byte>& from,
           const Plane<std::byte>& to) noexcept {
  CopyJob job{kWidth, static_cast<ptrdiff_t>(rows), static_cast<ptrdiff_t>(columns), from, to};
  kCopy(job);
}

template <void (*kCopy)(CopyJob&)>
constexpr std::array kByWidth = {start<1, kCopy>, start<2, kCopy>, start<4, kCopy>, start<8, kCopy>,
                                 start<16, kCopy>};

}  // namespace

CopyFunction copy(size_t width, Engine engine) {
  const auto& functions =
      engine == Engine::kAiCore ? kByWidth<copy_with_vectors> : kByWidth<copy_with_scalars>;
  return functions[static_cast<size_t>(std::countr_zero(width))];
}

}  // namespace oplane::kernels
