#include "kernels.h"

#include <oplane/kernels.h>

namespace audio {
namespace {

namespace simd = oplane::simd;

// One formula for both engines: V is a number on the AI CPU, and a vector on the AI Core.
struct SoftClip {
  template <simd::Float V>
  V operator()(V x) const {
    const V clamped = simd::min(simd::max(x, -1), 1);
    return clamped * (1.5F - 0.5F * clamped * clamped);
  }
};

size_t crossings_of_scalars(size_t n, const float* samples) noexcept {
  size_t count = 0;
  for (size_t i = 1; i < n; ++i) count += (samples[i - 1] < 0) != (samples[i] < 0) ? 1 : 0;
  return count;
}

size_t crossings_of_vectors(size_t n, const float* samples) noexcept {
  using Samples = simd::Vec<float>;
  using Counts = simd::Vec<uint32_t>;
  Counts counts = 0;
  for (; n > Samples::kLanes; n -= Samples::kLanes, samples += Samples::kLanes) {
    const auto crosses = (Samples::load(samples) < 0) != (Samples::load(samples + 1) < 0);
    counts = counts + simd::keep_if(crosses, Counts(1));
  }
  return simd::fold_lanes(counts, [](Counts a, Counts b) { return a + b; }) +
         crossings_of_scalars(n, samples);
}

}  // namespace

constinit const oplane::Primitive kSoftClip = {
    "softClip", oplane::kernels::table<SoftClip, oplane::kernels::Floats>};

CrossingsFunction count_crossings(oplane::Engine engine) {
  return engine == oplane::Engine::kAiCore ? crossings_of_vectors : crossings_of_scalars;
}

}  // namespace audio
