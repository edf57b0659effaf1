// Products that neither overflow nor underflow on the way. Z is a float64 or a Vec or Complex of
// it.
#pragma once

#include "simd/complex.h"

namespace oplane::simd {

// The larger part's magnitude.
template <Float V>
V size_of(V x) {
  return abs(x);
}
template <class V>
V size_of(Complex<V> z) {
  return max(abs(z.re), abs(z.im));
}

// The number `value * kUnit^exponent`. Unless it is 0 or not finite, `value` is between kLeast and
// 1 / kLeast in size, where the product of any two is normal. Scaling by kUnit rounds nothing.
template <class Z>
struct Scaled {
  using V = decltype(size_of(Z{}));

  static constexpr double kLeast = 0x1p-400;
  static constexpr double kUnit = 0x1p700;

  Z value;
  V exponent;

  static Scaled one() {
    if constexpr (std::is_same_v<Z, V>) {
      return {V(1), V{}};
    } else {
      return {{V(1), V{}}, V{}};
    }
  }

  static MaskOf<V> is_in_range(Z z) { return size_of(z) >= kLeast && size_of(z) <= 1 / kLeast; }

  // One step brings any float64 into range.
  static Scaled of(Z z, V exponent = V{}) {
    const auto is_small = size_of(z) < kLeast;
    const auto is_large = size_of(z) > 1 / kLeast;
    return {times(z, select(is_small, V(kUnit), select(is_large, V(1 / kUnit), V(1)))),
            exponent + keep_if(is_large, V(1)) - keep_if(is_small, V(1))};
  }

  friend Scaled operator*(Scaled a, Scaled b) {
    const Scaled product = {a.value * b.value, a.exponent + b.exponent};
    if (all(is_in_range(product.value))) [[likely]] {
      return product;
    }
    return of(product.value, product.exponent);
  }

  // Three units take any value out of float64's range.
  Z rounded() const {
    if (all(exponent == 0)) return value;
    const V unit = select(exponent > 0, V(kUnit), V(1 / kUnit));
    const auto factor = [&](double step) { return select(abs(exponent) >= step, unit, V(1)); };
    return times(times(times(value, factor(1)), factor(2)), factor(3));
  }

 private:
  static Z times(Z z, V factor) {
    if constexpr (std::is_same_v<Z, V>) {
      return z * factor;
    } else {
      return {z.re * factor, z.im * factor};
    }
  }
};

}  // namespace oplane::simd
