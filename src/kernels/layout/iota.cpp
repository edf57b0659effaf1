#include "kernels/layout/iota.h"

#include <array>
#include <cstring>

#include "kernels/unroll.h"
#include "simd/vec.h"

namespace oplane::kernels {
namespace {

using Counts = simd::Vec<uint32_t>;

template <Engine kEngine>
void iota_rows(size_t rows, size_t columns, const Plane<const std::byte>& from,
               const Plane<std::byte>& to) noexcept {
  const auto step = static_cast<uint32_t>(from.column_stride);
  auto first = static_cast<uint32_t>(reinterpret_cast<uintptr_t>(from.data));
  for (size_t row = 0; row < rows; ++row, first += static_cast<uint32_t>(from.row_stride)) {
    std::byte* const out = to.data + static_cast<ptrdiff_t>(row) * to.row_stride;
    size_t column = 0;
    if constexpr (kEngine == Engine::kAiCore) {
      const std::array lanes = {first, first + step, first + 2 * step, first + 3 * step};
      Counts counts = Counts::load(lanes.data());
      for (; columns - column >= Counts::kLanes; column += Counts::kLanes) {
        counts.store(out + column * sizeof(uint32_t));
        counts = counts + Counts::splat(4 * step);
      }
    }
    OPLANE_KEEP_ROLLED
    for (; column < columns; ++column) {
      const uint32_t value = first + static_cast<uint32_t>(column) * step;
      std::memcpy(out + column * sizeof value, &value, sizeof value);
    }
  }
}

}  // namespace

CopyFunction iota(Engine engine) {
  return engine == Engine::kAiCore ? iota_rows<Engine::kAiCore> : iota_rows<Engine::kAiCpu>;
}

}  // namespace oplane::kernels
