#include "kernels/elementwise/logic.h"
#include "kernels/elementwise/sharing.h"
#include "simd/math/complex_arithmetic.h"

namespace oplane::kernels {
namespace {

struct Eq {
  template <class V>
  auto operator()(V a, V b) const {
    return a == b;
  }
};

struct Ne {
  template <class V>
  auto operator()(V a, V b) const {
    return a != b;
  }
};

struct Lt {
  template <simd::Real V>
  simd::MaskOf<V> operator()(V a, V b) const {
    return a < b;
  }
  template <simd::Boolean V>
  V operator()(V a, V b) const {
    return !a && b;
  }
};

struct Le {
  template <simd::Real V>
  simd::MaskOf<V> operator()(V a, V b) const {
    return a <= b;
  }
  template <simd::Boolean V>
  V operator()(V a, V b) const {
    return !a || b;
  }
};

struct IsNan {
  template <simd::Float V>
  simd::MaskOf<V> operator()(V x) const {
    return simd::isnan(x);
  }
};

struct IsInf {
  template <simd::Float V>
  simd::MaskOf<V> operator()(V x) const {
    return simd::isinf(x);
  }
};

struct IsFinite {
  template <simd::Float V>
  simd::MaskOf<V> operator()(V x) const {
    return simd::isfinite(x);
  }
};

struct Signbit {
  template <simd::Float V>
  simd::MaskOf<V> operator()(V x) const {
    return simd::signbit(x);
  }
};

struct IsClose {
  template <simd::Float V>
  simd::MaskOf<V> operator()(V a, V b, V rtol, V atol) const {
    const V scale = headroom(simd::abs(b));
    const V error = simd::abs(a * scale - b * scale);
    return a == b || is_within(error, atol * scale + rtol * simd::abs(b * scale));
  }
  template <std::floating_point T>
  bool operator()(Complex<T> a, Complex<T> b, Complex<T> rtol, Complex<T> atol) const {
    const T scale = headroom(simd::abs(b.re) + simd::abs(b.im));
    const Complex<T> other = scaled(b, scale);
    const Complex<T> error = scaled(a, scale) - other;
    return a == b || is_within(simd::hypot(error.re, error.im),
                               atol.re * scale + rtol.re * simd::hypot(other.re, other.im));
  }

  // Keeps a difference or a modulus from overflowing, and small numbers from losing digits.
  template <class V>
  static V headroom(V size) {
    return simd::select(size > 1, V(0.25F), V(1));
  }

  // An infinite error never is.
  template <class V>
  static simd::MaskOf<V> is_within(V error, V allowed) {
    return error <= simd::min(allowed, simd::Limits<V>::max());
  }
};

struct Where {
  static constexpr bool kFirstIsCondition = true;
  template <class Condition, class V>
  V operator()(Condition condition, V a, V b) const {
    return simd::select(condition, a, b);
  }
};

template <class Bits>
constexpr MapKernel where_as(DType dtype) {
  return relabelled(kernel_of<Where, Bits>, dtype);
}

constexpr auto kEqRows = join(signless_table<Eq>, table<Eq, bool, Floats, Complexes>);
constexpr auto kNeRows = join(table<Xor, bool>, signless_table<Ne>, table<Ne, Floats, Complexes>);
constexpr auto kWhereRows =
    join(table<Where, bool, Complex<double>>, signless_table<Where>,
         std::array{where_as<uint16_t>(DType::kFloat16), where_as<uint16_t>(DType::kBFloat16),
                    where_as<uint32_t>(DType::kFloat32), where_as<uint32_t>(DType::kComplex32),
                    where_as<uint64_t>(DType::kFloat64), where_as<uint64_t>(DType::kComplex64)});

}  // namespace

extern constinit const Primitive kEq = {"eq", kEqRows, "a b eq"};
extern constinit const Primitive kNe = {"ne", kNeRows, "a b ne"};
// For > and >=, swap the operands.
extern constinit const Primitive kLt = {"lt", table<Lt, bool, Integers, Floats>, "a b lt"};
extern constinit const Primitive kLe = {"le", table<Le, bool, Integers, Floats>, "a b le"};
// (condition, if true, if false), for every dtype.
extern constinit const Primitive kWhere = {"where", kWhereRows, "b c a select"};
// (a, b, rtol, atol)
extern constinit const Primitive kIsClose = {"isclose", table<IsClose, Floats, Complexes>};
extern constinit const Primitive kIsNan = {"isnan", table<IsNan, Floats>, "a a ne"};
extern constinit const Primitive kIsInf = {"isinf", table<IsInf, Floats>, "a abs inf eq"};
extern constinit const Primitive kIsFinite = {"isfinite", table<IsFinite, Floats>, "a abs inf lt"};
extern constinit const Primitive kSignbit = {"signbit", table<Signbit, Floats>,
                                             "a -0 and 1 or 0 lt"};
extern constinit const Primitive kLogicalAnd = {"logicalAnd", table<And, bool>, "a b and"};
extern constinit const Primitive kLogicalOr = {"logicalOr", table<Or, bool>, "a b or"};
extern constinit const Primitive kLogicalXor = {"logicalXor", table<Xor, bool>, "a b xor"};
extern constinit const Primitive kLogicalNot = {"logicalNot", table<Not, bool>, "a not"};

}  // namespace oplane::kernels
