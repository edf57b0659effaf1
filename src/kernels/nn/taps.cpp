#include "kernels/nn/taps.h"

#include <array>

#include "kernels/linalg/units.h"
#include "kernels/unroll.h"

namespace oplane::kernels {
namespace {

template <class T, class Unit>
[[gnu::noinline, gnu::flatten]] void sum_plane(size_t n, const std::byte* in, size_t taps,
                                               const size_t* offsets, const std::byte* weights,
                                               bool accumulates, std::byte* out) {
  constexpr size_t kUnits = Unit::kLanes == 1 ? 4 : 8;
  constexpr size_t kBytes = kUnits * Unit::kBytes;
  OPLANE_KEEP_ROLLED
  for (const std::byte* const end = out + n * sizeof(T); out != end; in += kBytes, out += kBytes) {
    std::array<typename Unit::Lanes, kUnits> sums{};
    const size_t* offset = offsets;
    const std::byte* weight = weights;
    OPLANE_KEEP_ROLLED
    do {
      const auto factor = Unit::spread(weight);
      const std::byte* const from = in + *offset;
      unrolled<kUnits>([&](size_t i) {
        sums[i] = simd::multiply_add(factor, Unit::load(from + i * Unit::kBytes), sums[i]);
      });
      weight += sizeof(T);
    } while (++offset != offsets + taps);
    if (accumulates) {
      unrolled<kUnits>([&](size_t i) { sums[i] += Unit::load(out + i * Unit::kBytes); });
    }
    unrolled<kUnits>([&](size_t i) { Unit::store(out + i * Unit::kBytes, sums[i]); });
  }
}

template <class T, class Unit>
void sum_taps(const TapsBlock& p) noexcept {
  OPLANE_KEEP_ROLLED
  for (size_t i = 0; i < p.planes; ++i) {
    sum_plane<T, Unit>(p.n, p.in + i * p.in_step, p.taps, p.offsets, p.weights + i * p.weights_step,
                       p.accumulates, p.out + i * p.out_step);
  }
}

template <class T>
TapsFunction kernel_for(Engine engine) {
  return engine == Engine::kAiCore ? sum_taps<T, Many<T>> : sum_taps<T, One<T>>;
}

}  // namespace

TapsFunction sum_of_taps(DType dtype, Engine engine) {
  return dtype == DType::kFloat32 ? kernel_for<float>(engine) : kernel_for<double>(engine);
}

}  // namespace oplane::kernels
