#include "kernels/elementwise/exponential.h"

#include "kernels/elementwise.h"
#include "kernels/elementwise/scalar_math.h"
#include "kernels/map.h"
#include "simd/math/exp.h"
#include "simd/math/log1p.h"

namespace oplane::kernels {
namespace {

struct Exp {
  template <std::floating_point T>
  T operator()(T x) const {
    return static_cast<T>(scalar::exp(x));
  }
  template <class V>
  simd::ReducedExp<V> begin(V x) const {
    return simd::reduce_exp(x);
  }
  template <class V>
  V finish(const simd::ReducedExp<V>& reduced) const {
    return simd::finish_exp(reduced);
  }
};

struct Log {
  template <std::floating_point T>
  T operator()(T x) const {
    return static_cast<T>(scalar::log(x));
  }
  template <class V>
  simd::ReducedLog<V> begin(V x) const {
    return simd::reduce_log(x);
  }
  template <class V>
  V finish(const simd::ReducedLog<V>& reduced) const {
    return simd::finish_log(reduced);
  }
};

struct Log1p {
  static constexpr size_t kUnroll = 1;

  template <std::floating_point T>
  T operator()(T x) const {
    return static_cast<T>(scalar::log1p(double{x}));
  }

  template <class T>
  simd::ReducedLog<Vec<T>> begin(Vec<T> x) const {
    return simd::reduce_log1p(x);
  }

  template <class V>
  V finish(const simd::ReducedLog<V>& reduced) const {
    return simd::finish_log(reduced);
  }

  template <std::floating_point T>
  Complex<T> operator()(Complex<T> z) const {
    return {log_modulus<T>(z.re, z.im), angle<T>(z.re, z.im)};
  }

  template <class T>
  Complex<Vec<T>> operator()(Complex<Vec<T>> z) const {
    Complex<Vec<T>> result = {simd::log_modulus_of_one_plus(z), simd::phase_of_one_plus(z)};
    if (const auto extreme = is_extreme(z); any(extreme)) [[unlikely]] {
      result.re = patch_lanes(extreme, result.re, log_modulus<T>, z.re, z.im);
      result.im = patch_lanes(extreme, result.im, angle<T>, z.re, z.im);
    }
    // All ones is a NaN.
    const auto undefined = Vec<T>::from_raw(((isnan(z.re) || isnan(z.im)) && !is_extreme(z)).raw);
    return {result.re | undefined, result.im | undefined};
  }

 private:
  // Whether |1 + z|^2 may leave the normal range. NaN is not extreme, unless beside an infinity.
  template <class V>
  static simd::MaskOf<V> is_extreme(Complex<V> z) {
    constexpr auto kLimit =
        static_cast<simd::LaneOf<V>>(sizeof(simd::LaneOf<V>) == 4 ? 0x1p50 : 0x1p480);
    const V across = simd::abs(1 + z.re);
    const V up = simd::abs(z.im);
    return across > kLimit || up > kLimit || across + up < 1 / kLimit;
  }

  template <class T>
  static T log_modulus(T re, T im) {
    const Complex<double> z = {re, im};
    if (is_extreme(z)) return static_cast<T>(log_hypot(1 + z.re, z.im));
    if (std::isunordered(re, im)) return re + im;
    return static_cast<T>(simd::log_modulus_of_one_plus(z));
  }

  // The scaling keeps the hypotenuse from overflowing, or from losing bits as a subnormal.
  static double log_hypot(double x, double y) {
    const bool large = simd::abs(x) > 1 || simd::abs(y) > 1;
    const double scale = large ? 0x1p-64 : 0x1p64;
    return scalar::log(std::hypot(x * scale, y * scale)) + (large ? 64 : -64) * std::numbers::ln2;
  }

  template <class T>
  static T angle(T re, T im) {
    return static_cast<T>(std::atan2(double{im}, 1 + double{re}));
  }
};

}  // namespace

constinit const MapKernels kExp = table<Exp, Floats>;
constinit const MapKernels kLog = table<Log, Floats>;
constinit const MapKernels kLog1p = table<Log1p, Floats, Complexes>;

}  // namespace oplane::kernels
