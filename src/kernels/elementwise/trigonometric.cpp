#include "kernels/elementwise/trigonometric.h"

#include "kernels/elementwise/two_passes.h"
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

}  // namespace

double scalar::sin(double x) noexcept { return TwoPasses<Sin>::in_double(x); }
double scalar::cos(double x) noexcept { return TwoPasses<Cos>::in_double(x); }
double scalar::tan(double x) noexcept { return TwoPasses<Tan>::in_double(x); }
double scalar::atan2(double y, double x) noexcept { return TwoPasses<Atan2>::in_double(y, x); }
double scalar::hypot(double x, double y) noexcept { return simd::hypot(x, y); }

constinit const MapKernels kSin = table<TwoPasses<Sin>, Floats>;
constinit const MapKernels kCos = table<TwoPasses<Cos>, Floats>;
constinit const MapKernels kTan = table<TwoPasses<Tan>, Floats>;
constinit const MapKernels kAsin = table<TwoPasses<Asin>, Floats>;
constinit const MapKernels kAcos = table<TwoPasses<Acos>, Floats>;
constinit const MapKernels kAtan = table<TwoPasses<Atan>, Floats>;
constinit const MapKernels kAtan2 = table<TwoPasses<Atan2>, Floats>;
constinit const MapKernels kHypot = table<Hypot, Floats>;
constinit const MapKernels kAngle = table<Angle, Floats, Complexes>;

}  // namespace oplane::kernels
