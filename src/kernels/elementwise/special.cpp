// The error and gamma functions, and GELU.
#include "kernels/elementwise/in_double.h"
#include "simd/math/erf.h"
#include "simd/math/lgamma.h"

namespace oplane::kernels {
namespace {

using simd::Float;
using simd::LaneOf;

struct Erf {
  static constexpr size_t kUnroll = 1;

  template <std::floating_point T>
  T operator()(T x) const {
    return static_cast<T>(in_double(x));
  }

  template <class T>
  Vec<T> operator()(Vec<T> x) const {
    return simd::erf(x);
  }

  [[gnu::noinline]] static double in_double(double x) { return simd::erf(x); }
};

// The functions below are computed from the tail at |x|, where they have no cancellation.
template <class V>
struct SignedTail {
  V x;
  simd::Tail<V> tail;
};

struct Erfc {
  template <Float V>
  static SignedTail<V> begin(V x) {
    constexpr auto kSigma = std::numbers::sqrt2_v<LaneOf<V>> / 2;
    const V a = simd::min(simd::abs(x), simd::kNormalLimit<LaneOf<V>> * kSigma);
    return {x, simd::reduce_normal_tail<2>(a, kSigma)};
  }

  template <class V>
  static V finish(const SignedTail<V>& state) {
    const V tail = simd::finish_tail(state.tail);
    return simd::select(state.x < 0, 2 - tail, tail);
  }
};

// x Phi(x) = max(x, 0) - |x| Phi(-|x|)
struct Gelu {
  template <Float V>
  static SignedTail<V> begin(V x) {
    const V a = simd::min(simd::abs(x), simd::kNormalLimit<LaneOf<V>>);
    return {x, simd::reduce_normal_tail<1>(a, a * LaneOf<V>{0.5})};
  }

  template <class V>
  static V finish(const SignedTail<V>& state) {
    return simd::max(state.x, -0.0) - simd::finish_tail(state.tail);
  }
};

struct GeluTanh {
  template <class V>
  struct State {
    V x;
    V a;
    simd::ReducedExp<V> exponent;
  };

  template <Float V>
  static State<V> begin(V x) {
    // The tail has underflowed by this limit.
    const V a = simd::min(simd::abs(x), sizeof(LaneOf<V>) == 4 ? 11 : 22);
    return {x, a, simd::reduce_gelu_exponent(a)};
  }

  template <class V>
  static V finish(const State<V>& state) {
    return simd::max(state.x, -0.0) - simd::logistic_tail(state.a, state.exponent);
  }
};

struct Lgamma {
  static constexpr size_t kUnroll = 1;

  template <std::floating_point T>
  T operator()(T x) const {
    return simd::lgamma(x);
  }

  template <class T>
  Vec<T> operator()(Vec<T> x) const {
    Vec<T> result = simd::lgamma_of_positive(x);
    const auto negative = x < 0;
    if (!any(negative)) return result;
    const auto recurs = negative && x > simd::kLowestRecurrence<T> && x != nearest(x);
    if (any(recurs)) {
      const auto reciprocal = simd::reciprocal_gamma(select(recurs, x, T{-0.5}));
      result = select(recurs, simd::lgamma_from_reciprocal(reciprocal), result);
    }
    const auto rare = negative && !recurs;
    return any(rare) ? patch_lanes(rare, result, simd::lgamma, x) : result;
  }
};

}  // namespace

extern constinit const Primitive kErf = {"erf", table<Erf, Floats>};
extern constinit const Primitive kErfc = {"erfc", table<TwoPasses<Erfc>, Floats>};
extern constinit const Primitive kLgamma = {"lgamma", table<Lgamma, Floats>};
extern constinit const Primitive kGelu = {"gelu", table<TwoPasses<Gelu>, Floats>};
extern constinit const Primitive kGeluTanh = {"geluTanh", table<TwoPasses<GeluTanh>, Floats>};

}  // namespace oplane::kernels
