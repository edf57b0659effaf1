#include "kernels/elementwise/comparison.h"

#include "kernels/elementwise/logic.h"
#include "kernels/elementwise/sharing.h"
#include "simd/math/hypot.h"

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
    return a == b || is_within(simd::abs(a - b), atol + rtol * simd::abs(b));
  }
  template <std::floating_point T>
  bool operator()(Complex<T> a, Complex<T> b, Complex<T> rtol, Complex<T> atol) const {
    const T error = simd::hypot(a.re - b.re, a.im - b.im);
    return a == b || is_within(error, atol.re + rtol.re * simd::hypot(b.re, b.im));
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

constinit const MapKernels kEq = kEqRows;
constinit const MapKernels kNe = kNeRows;
constinit const MapKernels kLt = table<Lt, bool, Integers, Floats>;
constinit const MapKernels kLe = table<Le, bool, Integers, Floats>;
constinit const MapKernels kWhere = kWhereRows;
constinit const MapKernels kIsClose = table<IsClose, Floats, Complexes>;
constinit const MapKernels kIsNan = table<IsNan, Floats>;
constinit const MapKernels kIsInf = table<IsInf, Floats>;
constinit const MapKernels kIsFinite = table<IsFinite, Floats>;
constinit const MapKernels kSignbit = table<Signbit, Floats>;
constinit const MapKernels kLogicalAnd = table<And, bool>;
constinit const MapKernels kLogicalOr = table<Or, bool>;
constinit const MapKernels kLogicalXor = table<Xor, bool>;
constinit const MapKernels kLogicalNot = table<Not, bool>;

}  // namespace oplane::kernels
