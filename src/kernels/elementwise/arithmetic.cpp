#include "kernels/elementwise/logic.h"
#include "kernels/elementwise/sharing.h"
#include "simd/math/complex_arithmetic.h"

namespace oplane::kernels {
namespace {

struct Add {
  template <simd::Real V>
  V operator()(V a, V b) const {
    return simd::wrapping_add(a, b);
  }
  template <class V>
  Complex<V> operator()(Complex<V> a, Complex<V> b) const {
    return a + b;
  }
};

struct Sub {
  template <simd::Real V>
  V operator()(V a, V b) const {
    return simd::wrapping_sub(a, b);
  }
  template <class V>
  Complex<V> operator()(Complex<V> a, Complex<V> b) const {
    return a - b;
  }
};

struct Mul {
  template <simd::Real V>
  V operator()(V a, V b) const {
    return simd::wrapping_mul(a, b);
  }
  template <class V>
  Complex<V> operator()(Complex<V> a, Complex<V> b) const {
    return a * b;
  }
};

struct Neg {
  template <simd::Real V>
  V operator()(V x) const {
    return simd::wrapping_neg(x);
  }
  template <class V>
  Complex<V> operator()(Complex<V> z) const {
    return -z;
  }
};

struct Abs {
  template <simd::Real V>
  V operator()(V x) const {
    return simd::abs(x);
  }
};

struct Div {
  template <simd::Float V>
  V operator()(V a, V b) const {
    return a / b;
  }
};

struct Sqrt {
  template <simd::Float V>
  V operator()(V x) const {
    return simd::sqrt(x);
  }
};

struct ComplexAbs {
  static constexpr size_t kUnroll = 1;
  template <class V>
  V operator()(Complex<V> z) const {
    return simd::hypot(z.re, z.im);
  }
};

struct ComplexDiv {
  static constexpr size_t kUnroll = 1;
  template <class V>
  Complex<V> operator()(Complex<V> a, Complex<V> b) const {
    return simd::quotient(a, b);
  }
};

struct ComplexSqrt {
  static constexpr size_t kUnroll = 1;
  template <class V>
  Complex<V> operator()(Complex<V> z) const {
    return simd::sqrt(z);
  }
};

template <simd::Float V>
V nan_if(simd::MaskOf<V> condition, V x) {
  if constexpr (simd::Vector<V>) {
    return x | V::from_raw(condition.raw);
  } else {
    return condition ? simd::Limits<V>::quiet_NaN() : x;
  }
}

// The two orders of simd::min differ only for NaN and for zeros, where ORing them gives NaN and -0.
struct Minimum {
  template <simd::Integer V>
  V operator()(V a, V b) const {
    return simd::min(a, b);
  }
  template <simd::Float V>
  V operator()(V a, V b) const {
    return simd::reinterpret<simd::LaneOf<V>>(simd::to_bits(simd::min(a, b)) |
                                              simd::to_bits(simd::min(b, a)));
  }
};

// ANDing those of simd::max gives +0, but loses NaN.
struct Maximum {
  template <simd::Integer V>
  V operator()(V a, V b) const {
    return simd::max(a, b);
  }
  template <simd::Float V>
  V operator()(V a, V b) const {
    const V x = simd::max(a, b);
    const V y = simd::max(b, a);
    return nan_if(x != y, simd::reinterpret<simd::LaneOf<V>>(simd::to_bits(x) & simd::to_bits(y)));
  }
};

// As Minimum or Maximum, but a NaN gives way to a number.
template <bool kIsGreatest>
struct ExtremeNumber {
  template <simd::Float V>
  V operator()(V a, V b) const {
    const V first = simd::select(simd::isnan(a), b, a);
    const auto best = simd::to_bits(kIsGreatest ? simd::max(first, b) : simd::min(first, b));
    // Equal numbers have equal bits, but for the two zeros.
    const auto differing = simd::keep_if(first == b, best ^ simd::to_bits(b));
    return simd::reinterpret<simd::LaneOf<V>>(kIsGreatest ? best & ~differing : best | differing);
  }
};

struct Clamp {
  template <simd::Real V>
  V operator()(V x, V low, V high) const {
    return simd::min(simd::max(x, low), high);
  }
};

struct ClampOrNan {
  template <simd::Float V>
  V operator()(V x, V low, V high) const {
    return nan_if(simd::isnan(low) || simd::isnan(high), Clamp{}(x, low, high));
  }
};

struct Floor {
  template <simd::Float V>
  V operator()(V x) const {
    return simd::floor(x);
  }
};

struct Ceil {
  template <simd::Float V>
  V operator()(V x) const {
    return simd::ceil(x);
  }
};

struct Trunc {
  template <simd::Float V>
  V operator()(V x) const {
    return simd::trunc(x);
  }
};

struct Frac {
  template <simd::Float V>
  V operator()(V x) const {
    return x - simd::trunc(x);
  }
};

struct Round {
  template <simd::Float V>
  V operator()(V x) const {
    return simd::nearest(x);
  }
};

struct Sign {
  template <simd::Float V>
  V operator()(V x) const {
    return simd::keep_if(x > 0, V(1)) - simd::keep_if(x < 0, V(1));
  }
};

struct Relu {
  template <simd::Float V>
  V operator()(V x) const {
    return simd::max(x, 0);
  }
};

struct Prelu {
  template <simd::Float V>
  V operator()(V x, V slope) const {
    return simd::select(x > 0, x, x * slope);
  }
};

struct Copysign {
  template <simd::Float V>
  V operator()(V a, V b) const {
    return simd::copysign(a, b);
  }
};

// In fewer instructions than all(isfinite(x)).
template <simd::Float V>
bool all_finite(V x) {
  return !simd::any(simd::isnan(simd::zero_if_finite(x)));
}

// Measures from the nearer end, so that weights of 0 and 1 give the ends exactly. Where a step
// overflows, it starts again from a quarter of each end. An infinite end counts by its weight.
struct Lerp {
  static constexpr size_t kUnroll = 1;

  template <simd::Float V>
  V operator()(V from, V to, V weight) const {
    const auto is_near = simd::abs(weight) < 0.5F;
    const V rest = weight - simd::keep_if(!is_near, V(1));
    const auto between = [&](V a, V b) { return simd::select(is_near, a, b) + rest * (b - a); };
    const V result = between(from, to);
    if (all_finite(result)) [[likely]] {
      return result;
    }
    const auto share = [](V end, V part) {
      return simd::keep_if(part != 0 || simd::isnan(end), end * part);
    };
    const V again = simd::select(simd::isinf(from) || simd::isinf(to),
                                 share(from, 1 - weight) + share(to, weight),
                                 between(from * 0.25F, to * 0.25F) * 4);
    return simd::select(simd::isfinite(result), result, again);
  }

  template <class V>
  Complex<V> operator()(Complex<V> from, Complex<V> to, Complex<V> weight) const {
    const auto is_near = weight.re * weight.re + weight.im * weight.im < 0.25F;
    weight.re -= simd::keep_if(!is_near, V(1));
    const auto between = [&](Complex<V> a, Complex<V> b) {
      return simd::select(is_near, a, b) + weight * (b - a);
    };
    const Complex<V> result = between(from, to);
    const auto fits = simd::isfinite(result.re) && simd::isfinite(result.im);
    if (simd::all(fits)) [[likely]] {
      return result;
    }
    return simd::select(fits, result, scaled(between(scaled(from, 0.25F), scaled(to, 0.25F)), 4));
  }
};

struct AddProduct {
  static constexpr size_t kUnroll = 2;

  template <simd::Float V>
  V operator()(V term, V a, V b) const {
    const V sum = term + a * b;
    if (all_finite(sum)) [[likely]] {
      return sum;
    }
    return simd::select(simd::isfinite(sum), sum, (term * 0.5F + a * 0.5F * b) * 2);
  }
};

struct AddTripleProduct {
  static constexpr size_t kUnroll = 1;

  template <simd::Float V>
  V operator()(V term, V a, V b, V c) const {
    const V partial = a * b;
    const V result = term + partial * c;
    const auto underflows = simd::abs(partial) < simd::Limits<V>::min() && a != 0;
    if (!simd::any(underflows || simd::isnan(simd::zero_if_finite(result)))) [[likely]] {
      return result;
    }
    // Where a * b is out of range, c first meets the factor that balances it.
    const auto is_out = underflows || simd::isinf(partial);
    const auto takes_a = (simd::abs(a) > simd::abs(b)) != (underflows && simd::abs(c) > 0x1p60F);
    return AddProduct{}(term, simd::select(is_out, simd::select(takes_a, a, b) * c, partial),
                        simd::select(is_out, simd::select(takes_a, b, a), c));
  }
};

struct NanToNum {
  static constexpr size_t kUnroll = 1;
  template <simd::Float V>
  V operator()(V x, V nan, V positive, V negative) const {
    const V replacement = simd::select(x > 0, positive, simd::select(x < 0, negative, nan));
    return simd::select(simd::isfinite(x), x, replacement);
  }
  template <class V>
  Complex<V> operator()(Complex<V> z, Complex<V> nan, Complex<V> positive,
                        Complex<V> negative) const {
    return {(*this)(z.re, nan.re, positive.re, negative.re),
            (*this)(z.im, nan.im, positive.im, negative.im)};
  }
};

constexpr auto kAddRows =
    join(table<Or, bool>, signless_table<Add>, table<Add, Floats>, partwise_complex_table<Add>);
constexpr auto kSubRows =
    join(signless_table<Sub>, table<Sub, Floats>, partwise_complex_table<Sub>);
constexpr auto kMulRows =
    join(table<And, bool>, signless_table<Mul>, table<Mul, Floats, Complexes>);
constexpr auto kNegRows =
    join(signless_table<Neg>, table<Neg, Floats>, partwise_complex_table<Neg>);
constexpr auto kAbsRows = join(table<Abs, SignedIntegers, Floats>, table<ComplexAbs, Complexes>);
constexpr auto kDivRows = join(table<Div, Floats>, table<ComplexDiv, Complexes>);
constexpr auto kSqrtRows = join(table<Sqrt, Floats>, table<ComplexSqrt, Complexes>);
constexpr auto kNanToNumRows = join(table<NanToNum, Floats>, partwise_complex_table<NanToNum>);
constexpr auto kMaximumRows = join(table<Or, bool>, table<Maximum, Integers, Floats>);
constexpr auto kMinimumRows = join(table<And, bool>, table<Minimum, Integers, Floats>);

}  // namespace

// Every dtype. Integers wrap, here and below. On bool, add is OR and mul is AND.
extern constinit const Primitive kAdd = {"add", kAddRows, "a b add"};
// Every dtype but bool.
extern constinit const Primitive kSub = {"sub", kSubRows, "a b sub"};
extern constinit const Primitive kMul = {"mul", kMulRows, "a b mul"};
extern constinit const Primitive kNeg = {"neg", kNegRows, "a neg"};
// Of a complex number, a real one.
extern constinit const Primitive kAbs = {"abs", kAbsRows, "a abs"};
extern constinit const Primitive kDiv = {"div", kDivRows, "a b div"};
extern constinit const Primitive kSqrt = {"sqrt", kSqrtRows, "a sqrt"};
// (from, to, weight)
extern constinit const Primitive kLerp = {"lerp", table<Lerp, Floats, Complexes>};
// (term, a, b): term + a * b, even where the product alone would overflow.
extern constinit const Primitive kAddProduct = {"addProduct", table<AddProduct, Floats>};
// (term, a, b, c): the same for a * b * c, of which a * b may overflow or underflow.
extern constinit const Primitive kAddTripleProduct = {"addTripleProduct",
                                                      table<AddTripleProduct, Floats>};
// (x, for NaN, for infinity, for -infinity), part by part.
extern constinit const Primitive kNanToNum = {
    "nanToNum", kNanToNumRows, "a c d b a 0 lt select 0 a lt select a abs inf lt select"};
// -0 is below +0 in these four. NaN wins in the last two.
extern constinit const Primitive kFmax = {"fmax", table<ExtremeNumber<true>, Floats>};
extern constinit const Primitive kFmin = {"fmin", table<ExtremeNumber<false>, Floats>};
extern constinit const Primitive kMaximum = {"maximum", kMaximumRows, "a b max",
                                             "a b max b a max and a b max b a max ne or"};
extern constinit const Primitive kMinimum = {"minimum", kMinimumRows, "a b min",
                                             "a b min b a min or"};
// (x, low, high), for the everyday dtypes and bounds that are not NaN.
extern constinit const Primitive kClamp = {"clamp", table<Clamp, uint8_t, int32_t, float>,
                                           "a b max c min"};
// The same for any bounds.
extern constinit const Primitive kClampOrNan = {"clampOrNan", table<ClampOrNan, Floats>,
                                                "a b max c min b b ne c c ne or or"};
extern constinit const Primitive kFloor = {"floor", table<Floor, Floats>, "a floor"};
extern constinit const Primitive kCeil = {"ceil", table<Ceil, Floats>, "a ceil"};
extern constinit const Primitive kTrunc = {"trunc", table<Trunc, Floats>, "a trunc"};
extern constinit const Primitive kFrac = {"frac", table<Frac, Floats>, "a a trunc sub"};
// Ties go to even.
extern constinit const Primitive kRound = {"round", table<Round, Floats>, "a nearest"};
// 0 for NaN.
extern constinit const Primitive kSign = {"sign", table<Sign, Floats>,
                                          "0 a lt 1 and a 0 lt 1 and sub"};
extern constinit const Primitive kRelu = {"relu", table<Relu, Floats>, "a 0 max"};
extern constinit const Primitive kPrelu = {"prelu", table<Prelu, Floats>,
                                           "a a b mul 0 a lt select"};
extern constinit const Primitive kCopysign = {"copysign", table<Copysign, Floats>,
                                              "a abs b -0 and or"};

}  // namespace oplane::kernels
