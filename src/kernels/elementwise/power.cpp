#include "kernels/elementwise/complex_math.h"
#include "kernels/elementwise/in_double.h"
#include "simd/math/pow.h"

namespace oplane::kernels {
namespace {

struct Pow : BinaryInDouble<scalar::pow, scalar::pow> {
  template <simd::Float V>
  static auto begin(V x, V y) {
    return simd::reduce_pow(x, y);
  }
  static auto finish(const auto& reduced) { return simd::finish_pow(reduced); }
};

// By repeated squaring, for an exponent that is not negative.
template <simd::Integer V>
V wrapping_power(V base, V exponent) {
  V power = simd::select((exponent & 1) == 0, V(1), base);
  while (simd::any((exponent = exponent >> 1) != 0)) {
    base *= base;
    power *= simd::select((exponent & 1) == 0, V(1), base);
  }
  return power;
}

[[gnu::noinline]] uint64_t shared_power(uint64_t base, uint64_t exponent) {
  return wrapping_power(base, exponent);
}

struct IntegerPow {
  static constexpr size_t kUnroll = 1;

  // A negative power truncates to 0 unless the base is 1 or -1, where only its parity counts.
  template <simd::Integer V>
    requires(simd::Scalar<V> || sizeof(simd::LaneOf<V>) < 8)
  V operator()(V base, V exponent) const {
    if constexpr (std::is_signed_v<simd::LaneOf<V>>) {
      const auto negative = exponent < 0;
      const V power = natural_power(base, simd::select(negative, V(exponent & 1), exponent));
      return simd::keep_if(!negative || simd::abs(base) == 1, power);
    } else {
      return natural_power(base, exponent);
    }
  }

 private:
  template <class V>
  static V natural_power(V base, V exponent) {
    if constexpr (simd::Vector<V>) {
      return wrapping_power(base, exponent);
    } else {
      return static_cast<V>(
          shared_power(static_cast<uint64_t>(base), static_cast<uint64_t>(exponent)));
    }
  }
};

constexpr auto kPowers = join(table<IntegerPow, Integers>, table<Pow, Floats, Complexes>);

}  // namespace

// Every dtype but bool. Integers wrap.
extern constinit const Primitive kPow = {"pow", kPowers};

}  // namespace oplane::kernels
