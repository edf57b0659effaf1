// Exponentials, logarithms and logistic functions.
#include "kernels/elementwise/complex_math.h"
#include "kernels/elementwise/in_double.h"
#include "simd/math/log1p.h"
#include "simd/math/logistic.h"

namespace oplane::kernels {
namespace {

struct Exp : InDouble<scalar::exp, scalar::exp> {
  static auto begin(simd::Float auto x) { return simd::reduce_exp(x); }
  static auto finish(const auto& reduced) { return simd::finish_exp(reduced); }
};

struct Exp2 : InDouble<scalar::exp2, scalar::exp2> {
  static auto begin(simd::Float auto x) { return simd::reduce_exp2(x); }
  static auto finish(const auto& reduced) { return simd::finish_exp(reduced); }
};

struct Expm1 : InDouble<scalar::expm1, scalar::expm1> {
  static auto begin(simd::Float auto x) { return simd::reduce_expm1(x); }
  static auto finish(const auto& reduced) { return simd::finish_expm1(reduced); }
};

struct Sigmoid : InDouble<scalar::sigmoid, scalar::sigmoid> {
  static auto begin(simd::Float auto x) { return simd::reduce_logistic(x); }
  static auto finish(const auto& reduced) { return simd::finish_sigmoid(reduced); }
};

struct Silu : InDouble<scalar::silu, scalar::silu> {
  static auto begin(simd::Float auto x) { return simd::reduce_logistic(x); }
  static auto finish(const auto& reduced) { return simd::finish_silu(reduced); }
};

struct Log : InDouble<scalar::log, scalar::log> {
  static auto begin(simd::Float auto x) { return simd::reduce_log(x); }
  static auto finish(const auto& reduced) { return simd::finish_log(reduced); }
};

struct Log2 : InDouble<scalar::log2, scalar::log2> {
  static auto begin(simd::Float auto x) { return simd::reduce_log(x); }
  static auto finish(const auto& reduced) { return simd::finish_log2(reduced); }
};

struct Log10 : InDouble<scalar::log10, scalar::log10> {
  static auto begin(simd::Float auto x) { return simd::reduce_log(x); }
  static auto finish(const auto& reduced) { return simd::finish_log10(reduced); }
};

struct Log1p : InDouble<scalar::log1p, scalar::log1p> {
  static auto begin(simd::Float auto x) { return simd::reduce_log1p(x); }
  static auto finish(const auto& reduced) { return simd::finish_log(reduced); }

  static constexpr size_t kUnroll = 1;
  using InDouble::operator();

  template <class T>
  Complex<Vec<T>> operator()(Complex<Vec<T>> z) const {
    Complex<Vec<T>> result = {simd::log_modulus_of_one_plus(z), simd::phase_of_one_plus(z)};
    const auto extreme = is_extreme(z);
    if (any(extreme)) [[unlikely]] {
      result.re = patch_lanes(extreme, result.re, real_part<T>, z.re, z.im);
      result.im = patch_lanes(extreme, result.im, imaginary_part<T>, z.re, z.im);
    }
    // All ones is a NaN.
    const auto undefined = Vec<T>::from_raw(((isnan(z.re) || isnan(z.im)) && !extreme).raw);
    return {result.re | undefined, result.im | undefined};
  }

 private:
  // Whether |1 + z|^2 may leave the normal range. NaN is not extreme, unless beside an infinity.
  template <class T>
  static Mask<sizeof(T)> is_extreme(Complex<Vec<T>> z) {
    constexpr auto kLimit = static_cast<T>(sizeof(T) == 4 ? 0x1p50 : 0x1p480);
    const Vec<T> across = abs(1 + z.re);
    const Vec<T> up = abs(z.im);
    return across > kLimit || up > kLimit || across + up < 1 / kLimit;
  }

  template <class T>
  static T real_part(T re, T im) {
    return static_cast<T>(scalar::log1p({re, im}).re);
  }

  template <class T>
  static T imaginary_part(T re, T im) {
    return static_cast<T>(scalar::log1p({re, im}).im);
  }
};

struct LogAddExp : BinaryInDouble<scalar::logaddexp, scalar::logaddexp> {
  template <simd::Float V>
  static auto begin(V a, V b) {
    return simd::reduce_logaddexp(a, b);
  }
  static auto finish(const auto& reduced) { return simd::finish_logaddexp(reduced); }
};

}  // namespace

extern constinit const Primitive kExp = {"exp", table<Exp, Floats, Complexes>};
extern constinit const Primitive kExp2 = {"exp2", table<Exp2, Floats, Complexes>};
extern constinit const Primitive kExpm1 = {"expm1", table<Expm1, Floats, Complexes>};
extern constinit const Primitive kSigmoid = {"sigmoid", table<Sigmoid, Floats, Complexes>};
extern constinit const Primitive kSilu = {"silu", table<Silu, Floats, Complexes>};
extern constinit const Primitive kLog = {"log", table<Log, Floats, Complexes>};
extern constinit const Primitive kLog2 = {"log2", table<Log2, Floats, Complexes>};
extern constinit const Primitive kLog10 = {"log10", table<Log10, Floats, Complexes>};
extern constinit const Primitive kLog1p = {"log1p", table<Log1p, Floats, Complexes>};
extern constinit const Primitive kLogAddExp = {"logaddexp", table<LogAddExp, Floats, Complexes>};

}  // namespace oplane::kernels
