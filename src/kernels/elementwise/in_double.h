// The scalar forms of a formula, real and complex, from one double-precision function for each.
#pragma once

#include "kernels/map.h"

namespace oplane::kernels {

template <std::floating_point T>
Complex<T> rounded_to(Complex<double> z) {
  return {static_cast<T>(z.re), static_cast<T>(z.im)};
}

template <double (*kReal)(double) noexcept, Complex<double> (*kComplex)(Complex<double>) noexcept>
struct InDouble {
  template <std::floating_point T>
  T operator()(T x) const {
    return static_cast<T>(kReal(x));
  }

  template <std::floating_point T>
  Complex<T> operator()(Complex<T> z) const {
    return rounded_to<T>(kComplex({z.re, z.im}));
  }
};

template <double (*kReal)(double, double) noexcept,
          Complex<double> (*kComplex)(Complex<double>, Complex<double>) noexcept>
struct BinaryInDouble {
  template <std::floating_point T>
  T operator()(T a, T b) const {
    return static_cast<T>(kReal(a, b));
  }

  template <std::floating_point T>
  Complex<T> operator()(Complex<T> a, Complex<T> b) const {
    return rounded_to<T>(kComplex({a.re, a.im}, {b.re, b.im}));
  }
};

// For a formula whose `begin` and `finish` also take float64 scalars. One copy serves the AI CPU
// kernels of both precisions.
template <class Halves, std::same_as<double>... Inputs>
[[gnu::noinline]] double both_passes(Inputs... x) noexcept {
  return Halves::finish(Halves::begin(x...));
}

template <class Halves>
struct TwoPasses : Halves {
  template <std::floating_point T, std::same_as<T>... Rest>
    requires requires(T first, Rest... rest) { Halves::begin(double{first}, double{rest}...); }
  T operator()(T first, Rest... rest) const {
    return static_cast<T>(both_passes<Halves>(double{first}, double{rest}...));
  }
};

}  // namespace oplane::kernels
