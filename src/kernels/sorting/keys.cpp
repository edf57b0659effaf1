#include "kernels/sorting/keys.h"

#include "kernels/map.h"

namespace oplane::kernels {
namespace {

struct SortKey {
  static constexpr size_t kUnroll = 2;

  template <simd::Real V>
  auto operator()(V x) const {
    using Keys = decltype(simd::to_bits(x));
    using Key = simd::LaneOf<Keys>;
    constexpr int kSignBit = 8 * sizeof(Key) - 1;
    constexpr Key kSign = Key{1} << kSignBit;
    if constexpr (simd::Float<V>) {
      const Keys negative = simd::to_bits(simd::to_signed_bits(x) >> kSignBit);
      // Negating the magnitude, rather than inverting it, is what merges the zeros.
      const Keys key = (simd::to_bits(x) ^ (negative | kSign)) - negative;
      return key | simd::keep_if(simd::isnan(x), Keys(~Key{0}));
    } else {
      return simd::to_bits(x) ^ kSign;
    }
  }
};

}  // namespace

constinit const MapKernels kSortKey = table<SortKey, int32_t, int64_t, Floats>;

}  // namespace oplane::kernels
