#include "kernels/elementwise/trigonometric.h"

#include "kernels/elementwise/complex_math.h"
#include "kernels/elementwise/in_double.h"
#include "simd/math/asin.h"
#include "simd/math/hypot.h"
#include "simd/math/phase.h"
#include "simd/math/sincos.h"

namespace oplane::kernels {
namespace {

using simd::Float;
using simd::Grid;

template <Grid kZeros>
struct Sinusoid {
  static auto begin(Float auto x) { return simd::fold_angle(x, kZeros); }
  static auto finish(auto folded) { return simd::sin_of_folded(folded); }
};
using Sin = Sinusoid<Grid::kSineZeros>;
using Cos = Sinusoid<Grid::kCosineZeros>;

struct Tan {
  static auto begin(Float auto x) { return simd::reduce_angle(x, Grid::kAllZeros); }
  static auto finish(const auto& reduced) { return simd::finish_tan(reduced); }
};

struct Asin {
  static auto begin(Float auto x) { return simd::reduce_asin(x); }
  static auto finish(const auto& reduced) { return simd::finish_arc(reduced); }
};

struct Acos {
  static auto begin(Float auto x) { return simd::reduce_acos(x); }
  static auto finish(const auto& reduced) { return simd::finish_arc(reduced); }
};

struct Atan {
  static auto begin(Float auto x) { return simd::reduce_atan(x); }
  static auto finish(const auto& reduced) { return simd::finish_phase(reduced); }
};

struct Atan2 {
  static auto begin(Float auto y, Float auto x) { return simd::reduce_atan2(y, x); }
  static auto finish(const auto& reduced) { return simd::finish_phase(reduced); }
};

struct Hypot {
  static constexpr size_t kUnroll = 1;

  template <Float V>
  V operator()(V a, V b) const {
    return simd::hypot(a, b);
  }
};

struct Angle {
  static constexpr size_t kUnroll = 2;

  template <Float V>
  V operator()(V x) const {
    const V pi = std::numbers::pi_v<simd::LaneOf<V>>;
    return simd::select(simd::isnan(x), x, simd::keep_if(x < 0, pi));
  }

  template <std::floating_point T>
  T operator()(Complex<T> z) const {
    return TwoPasses<Atan2>{}(z.im, z.re);
  }

  template <class V>
  static auto begin(Complex<V> z) {
    return simd::reduce_atan2(z.im, z.re);
  }
  static auto finish(const auto& reduced) { return simd::finish_phase(reduced); }
};

using scalar::Complex128;

// -i f(i z), which turns an odd hyperbolic function into its circular namesake.
template <Complex128 (*kHyperbolic)(Complex128)>
Complex128 circular(Complex128 z) noexcept {
  const Complex128 w = kHyperbolic({-z.im, z.re});
  return {w.im, -w.re};
}

Complex128 complex_cos(Complex128 z) noexcept { return scalar::cosh(Complex128{-z.im, z.re}); }

Complex128 complex_acos(Complex128 z) noexcept {
  const Complex128 w = scalar::acosh(z);
  return {simd::abs(w.im), simd::copysign(w.re, -z.im)};
}

template <class Halves, Complex128 (*kComplex)(Complex128) noexcept>
struct WithComplex : Halves, InDouble<both_passes<Halves, double>, kComplex> {};

}  // namespace

double scalar::sin(double x) noexcept { return both_passes<Sin>(x); }
double scalar::cos(double x) noexcept { return both_passes<Cos>(x); }
double scalar::atan2(double y, double x) noexcept { return both_passes<Atan2>(y, x); }

extern constinit const Primitive kSin = {
    "sin", table<WithComplex<Sin, circular<scalar::sinh>>, Floats, Complexes>};
extern constinit const Primitive kCos = {"cos",
                                         table<WithComplex<Cos, complex_cos>, Floats, Complexes>};
extern constinit const Primitive kTan = {
    "tan", table<WithComplex<Tan, circular<scalar::tanh>>, Floats, Complexes>};
extern constinit const Primitive kAsin = {
    "asin", table<WithComplex<Asin, circular<scalar::asinh>>, Floats, Complexes>};
extern constinit const Primitive kAcos = {
    "acos", table<WithComplex<Acos, complex_acos>, Floats, Complexes>};
extern constinit const Primitive kAtan = {
    "atan", table<WithComplex<Atan, circular<scalar::atanh>>, Floats, Complexes>};
extern constinit const Primitive kAtan2 = {"atan2", table<TwoPasses<Atan2>, Floats>};
extern constinit const Primitive kHypot = {"hypot", table<Hypot, Floats>};
// Real for complex inputs too.
extern constinit const Primitive kAngle = {"angle", table<Angle, Floats, Complexes>};

}  // namespace oplane::kernels
