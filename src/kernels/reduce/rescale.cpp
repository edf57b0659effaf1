#include "kernels/reduce/rescale.h"

#include "kernels/unroll.h"
#include "simd/functions.h"

namespace oplane::kernels {
namespace {

template <class V>
struct Rescale {
  using T = simd::LaneOf<V>;
  static constexpr size_t kLanes = simd::kLanesOf<V>;
  static constexpr size_t kVectors = kLanes == 1 ? 1 : 4;

  // Scaled by this either way, the squares that count are normal, and their sum is finite.
  static constexpr auto kScale = static_cast<T>(sizeof(T) == 4 ? 0x1p100 : 0x1p600);

  static T scale_for(Doubt doubt) {
    if (doubt == kNoDoubt) return 1;
    return doubt == kUnderflow ? kScale : 1 / kScale;
  }

  [[gnu::noinline]] static void terms(size_t n, const std::byte* in, Doubt doubt, bool squares,
                                      std::byte* out) noexcept {
    const V scale(scale_for(doubt));
    OPLANE_KEEP_ROLLED
    for (; n >= kVectors * kLanes; n -= kVectors * kLanes) {
      unrolled<kVectors>([&](size_t v) {
        const V x = simd::load<V>(in + v * sizeof(V)) * scale;
        simd::store(out + v * sizeof(V), squares ? x * x : x);
      });
      in += kVectors * sizeof(V);
      out += kVectors * sizeof(V);
    }
    if constexpr (kLanes > 1) Rescale<T>::terms(n, in, doubt, squares, out);
  }

  static bool is_doubtful(const std::byte* result, Doubt doubt) {
    const T x = simd::load<T>(result);
    return doubt == kUnderflow ? x < kLeastSureRoot<T> : !simd::isfinite(x);
  }

  static bool has_doubt(size_t n, const std::byte* results, Doubt doubt) noexcept {
    OPLANE_KEEP_ROLLED
    for (size_t i = 0; i < n; ++i) {
      if (is_doubtful(results + i * sizeof(T), doubt)) return true;
    }
    return false;
  }

  // A NaN is no better than what it would replace: equal large elements give one when scaled up.
  static void mend(size_t n, const std::byte* again, Doubt doubt, int degree,
                   std::byte* results) noexcept {
    const T factor = 1 / scale_for(doubt);
    OPLANE_KEEP_ROLLED
    for (size_t at = 0; at < n * sizeof(T); at += sizeof(T)) {
      const T second = simd::load<T>(again + at) * factor * (degree == 2 ? factor : 1);
      if (is_doubtful(results + at, doubt) && !simd::isnan(second))
        simd::store(results + at, second);
    }
  }
};

template <class V>
constexpr RescaleKernel kKernel = {Rescale<V>::terms, Rescale<simd::LaneOf<V>>::has_doubt,
                                   Rescale<simd::LaneOf<V>>::mend};

}  // namespace

const RescaleKernel& rescale(DType dtype, Engine engine) {
  if (engine == Engine::kAiCpu) return dtype == DType::kFloat32 ? kKernel<float> : kKernel<double>;
  return dtype == DType::kFloat32 ? kKernel<simd::Vec<float>> : kKernel<simd::Vec<double>>;
}

}  // namespace oplane::kernels
