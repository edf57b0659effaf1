#include "kernels/sort/take.h"

#include <bit>
#include <cstring>

#include "kernels/unroll.h"

namespace oplane::kernels {
namespace {

template <size_t Width>
void take_elements(size_t n, const std::byte* row, const uint32_t* positions,
                   std::byte* out) noexcept {
  OPLANE_KEEP_ROLLED
  for (size_t i = 0; i < n; ++i) std::memcpy(out + i * Width, row + positions[i] * Width, Width);
}

}  // namespace

TakeFunction take(size_t width) {
  static constexpr std::array kByWidth = {take_elements<1>, take_elements<2>, take_elements<4>,
                                          take_elements<8>};
  return kByWidth[static_cast<size_t>(std::countr_zero(width))];
}

}  // namespace oplane::kernels
