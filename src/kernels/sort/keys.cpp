#include "kernels/sort/keys.h"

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

template <class Key>
struct Restoration {
  static constexpr int kSignBit = 8 * sizeof(Key) - 1;
  static constexpr Key kSign = Key{1} << kSignBit;

  Key inversion;  // All ones or zero, and so is the next.
  Key if_float;
  Key sign;

  template <class V>
  V bits_of(V stored) const {
    const V key = stored ^ inversion;
    const V negative = simd::to_bits(simd::to_signed_bits(~key) >> kSignBit) & if_float;
    return (key + negative) ^ (negative | sign);
  }

  template <class V>
  auto is_ambiguous(V stored) const {
    const V key = (stored ^ inversion) & if_float;
    return key == V(kSign) || key == V(~Key{0});
  }

  void run(size_t n, const std::byte* row, const uint32_t* positions, std::byte* key_bytes,
           Engine engine) const {
    using V = Vec<Key>;
    auto* const keys = reinterpret_cast<Key*>(key_bytes);
    for (size_t i = 0; i < n; ++i) {
      if (engine == Engine::kAiCore) {
        for (; i + V::kLanes < n && !any(is_ambiguous(V::load(keys + i))); i += V::kLanes) {
          bits_of(V::load(keys + i)).store(keys + i);
        }
      }
      keys[i] = is_ambiguous(keys[i]) ? simd::load<Key>(row + positions[i] * sizeof(Key))
                                      : bits_of(keys[i]);
    }
  }

  static Restoration of(DType dtype, bool is_inverted) {
    return {is_inverted ? ~Key{0} : 0, kFloats.contains(dtype) ? ~Key{0} : 0,
            kUnsigned.contains(dtype) ? 0 : kSign};
  }
};

}  // namespace

// To unsigned integers of the same width and order. The two zeros get one key, and every NaN gets
// the largest.
extern constinit const Primitive kSortKey = {"sortKey", table<SortKey, int32_t, int64_t, Floats>};

void restore_values(size_t n, DType dtype, bool is_inverted, const std::byte* row,
                    const uint32_t* positions, std::byte* keys, Engine engine) noexcept {
  if (width_of(dtype) == 4) {
    Restoration<uint32_t>::of(dtype, is_inverted).run(n, row, positions, keys, engine);
  } else {
    Restoration<uint64_t>::of(dtype, is_inverted).run(n, row, positions, keys, engine);
  }
}

}  // namespace oplane::kernels
