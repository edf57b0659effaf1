#include <algorithm>

#include "kernels/index/indexed.h"
#include "kernels/unroll.h"
#include "simd/functions.h"

namespace oplane::kernels {
namespace {

using Words = simd::Vec<uint32_t>;

constexpr size_t kStride = 4 * simd::kVectorBytes;

// Whether no 32-bit word exceeds the limit for its lane. `bytes` is a multiple of kStride.
bool are_within(size_t bytes, const std::byte* words, Words limits) {
  Words highest = limits;
  OPLANE_KEEP_ROLLED
  for (const std::byte* const end = words + bytes; words != end; words += kStride) {
    const auto at = [&](size_t i) { return Words::load(words + i * simd::kVectorBytes); };
    highest = max(highest, max(max(at(0), at(1)), max(at(2), at(3))));
  }
  return all(highest == limits);
}

}  // namespace

size_t find_stray_index(size_t n, const std::byte* indices, size_t width, uint32_t bound,
                        Engine engine) {
  const bool is_wide = width == sizeof(int64_t);
  if (!is_wide) bound = std::min(bound, uint32_t{1} << 31);  // Negative ones lie beyond it.

  size_t i = 0;
  if (engine == Engine::kAiCore && bound != 0) {
    const uint32_t odd = is_wide ? 0 : bound - 1;
    const std::array limits = {bound - 1, odd, bound - 1, odd};
    const size_t bytes = n * width / kStride * kStride;
    if (are_within(bytes, indices, Words::load(limits.data()))) i = bytes / width;
  }
  OPLANE_KEEP_ROLLED
  for (; i < n; ++i) {
    const std::byte* const index = indices + i * width;
    if (simd::load<uint32_t>(index) >= bound) break;
    if (is_wide && simd::load<uint32_t>(index + sizeof(uint32_t)) != 0) break;
  }
  return i;
}

}  // namespace oplane::kernels
