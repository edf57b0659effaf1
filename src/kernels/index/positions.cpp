#include "kernels/index/positions.h"

#include "kernels/element.h"
#include "kernels/unroll.h"

namespace oplane::kernels {

size_t count_true(size_t n, const std::byte* mask, Engine engine) {
  size_t count = 0;
  size_t i = 0;
  OPLANE_KEEP_ROLLED
  for (; engine == Engine::kAiCore && n - i >= kBatch; i += kBatch) {
    count += static_cast<size_t>(std::popcount(bitmask(Element<bool>::load_vector(mask + i))));
  }
  OPLANE_KEEP_ROLLED
  for (; i < n; ++i) count += mask[i] != std::byte{0} ? 1 : 0;
  return count;
}

void unravel(size_t n, uint32_t* positions, const Dims& shape, std::byte* out) {
  const size_t row_bytes = shape.size() * sizeof(int64_t);
  for (size_t dim = shape.size() - 1; dim > 0; --dim) {
    // For 32-bit p and size, p / size is the high word of (p + 1) * floor((2^64 - 1) / size).
    const auto size = static_cast<uint32_t>(shape[dim]);
    const uint64_t inverse = UINT64_MAX / size;
    const uint64_t high = inverse >> 32;
    const uint64_t low = inverse & UINT32_MAX;
    std::byte* to = out + dim * sizeof(int64_t);
    OPLANE_KEEP_ROLLED
    for (size_t i = 0; i < n; ++i, to += row_bytes) {
      const uint32_t position = positions[i];
      const uint64_t next = uint64_t{position} + 1;
      const auto quotient = static_cast<uint32_t>((next * high + (next * low >> 32)) >> 32);
      simd::store<int64_t>(to, position - quotient * size);
      positions[i] = quotient;
    }
  }
  OPLANE_KEEP_ROLLED
  for (size_t i = 0; i < n; ++i, out += row_bytes) simd::store<int64_t>(out, positions[i]);
}

}  // namespace oplane::kernels
