// A float as a mantissa from 1/2 up to 1, and a power of two.
#include "kernels/map.h"

namespace oplane::kernels {
namespace {

// Zeros, infinities and NaN are their own mantissa, with an exponent of 0.
template <bool kGivesExponent>
struct Frexp {
  template <simd::Float V>
  V operator()(V x) const {
    using T = simd::LaneOf<V>;
    constexpr int kFractionBits = simd::Limits<T>::digits - 1;
    const auto exponent_mask = simd::to_bits(V(simd::Limits<T>::infinity()));
    const auto is_subnormal = simd::abs(x) < simd::Limits<T>::min();
    const auto bits = simd::to_bits(x * simd::select(is_subnormal, V(T{0x1p64}), V(1)));
    // Only zeros, infinities and NaN are not above their halves.
    const auto is_usual = simd::abs(x) * T{0.5} < simd::abs(x);
    if constexpr (kGivesExponent) {
      // The last bits of this number count in ones.
      constexpr auto kOnes = static_cast<T>(uint64_t{1} << kFractionBits);
      const V biased =
          simd::reinterpret<T>((bits & exponent_mask) >> kFractionBits | simd::to_bits(V(kOnes))) -
          kOnes;
      const V exponent = biased + static_cast<T>(simd::Limits<T>::min_exponent - 1);
      return simd::keep_if(is_usual, exponent - simd::keep_if(is_subnormal, V(64)));
    } else {
      return simd::select(
          is_usual, simd::reinterpret<T>((bits & ~exponent_mask) | simd::to_bits(V(T{0.5}))), x);
    }
  }
};

}  // namespace

extern constinit const Primitive kMantissa = {"mantissa", table<Frexp<false>, Floats>};
// As a float.
extern constinit const Primitive kExponent = {"exponent", table<Frexp<true>, Floats>};

}  // namespace oplane::kernels
