// One SIMD128 register as a value with the operators of a number, so that a formula reads the same
// for a vector and for a scalar. Integer arithmetic wraps.
#pragma once

#ifdef __wasm_simd128__
#include <wasm_simd128.h>
#else
#define SIMDE_ENABLE_NATIVE_ALIASES
#include <simde/wasm/simd128.h>
#endif

#include <concepts>
#include <cstddef>
#include <cstdint>
#include <type_traits>

namespace oplane::simd {

inline constexpr size_t kVectorBytes = 16;

template <size_t Width>
using UnsignedOfWidth = std::conditional_t<
    Width == 1, uint8_t,
    std::conditional_t<Width == 2, uint16_t, std::conditional_t<Width == 4, uint32_t, uint64_t>>>;

template <class T>
concept Scalar = std::is_arithmetic_v<T>;

// V8 rebuilds a vector constant from general registers wherever it is used, which can halve the
// speed of a loop. A constant mixed with this zero is an ordinary value: LLVM computes it once
// before the loop, and no later optimiser can fold it back.
[[gnu::const, gnu::noinline]] inline v128_t opaque_zero() noexcept {
  static volatile v128_t zero;
  return zero;
}

// Saturating addition, because LLVM would reassociate a plain sum or OR with its neighbours.
inline v128_t hoisted(v128_t constant) {
#ifdef __wasm_simd128__
  return wasm_u8x16_add_sat(constant, opaque_zero());
#else
  return constant;
#endif
}

// The outcome of a comparison: each lane of `Width` bytes is all ones or all zeros.
template <size_t Width>
struct Mask {
  v128_t raw;

  friend Mask operator!(Mask a) { return {~a.raw}; }
  friend Mask operator&(Mask a, Mask b) { return {a.raw & b.raw}; }
  friend Mask operator|(Mask a, Mask b) { return {a.raw | b.raw}; }
  friend Mask operator^(Mask a, Mask b) { return {a.raw ^ b.raw}; }
  friend Mask operator&&(Mask a, Mask b) { return a & b; }
  friend Mask operator||(Mask a, Mask b) { return a | b; }
  friend Mask operator!=(Mask a, Mask b) { return a ^ b; }
  friend Mask operator==(Mask a, Mask b) { return !(a ^ b); }
};

template <Scalar T>
class Vec {
  static constexpr bool kIsInteger = std::is_integral_v<T>;
  using Lanes [[gnu::vector_size(kVectorBytes)]] = T;
  // The lanes that + - * are done in: unsigned for integers, where overflow is defined.
  using Ring [[gnu::vector_size(kVectorBytes)]] =
      std::conditional_t<kIsInteger, UnsignedOfWidth<sizeof(T)>, T>;
  using Truth = Mask<sizeof(T)>;

 public:
  static constexpr size_t kLanes = kVectorBytes / sizeof(T);

  Vec() = default;

  // A loop-invariant value in every lane. For one that changes inside a loop, use splat.
  template <Scalar U>
  [[gnu::always_inline]] Vec(U value)  // NOLINT(google-explicit-constructor): allows `x * 0.5F`.
      : raw_(splat(static_cast<T>(value)).raw_) {
    if (!__builtin_constant_p(value) || value != 0 || !kIsInteger) raw_ = hoisted(raw_);
  }

  static Vec splat(T value) { return from_raw(value - Lanes{}); }

  // From any 16-byte vector of the compiler's.
  static Vec from_raw(auto vector) {
    Vec result;
    result.raw_ = __builtin_bit_cast(v128_t, vector);
    return result;
  }

  // Memory needs no alignment.
  static Vec load(const void* from) { return from_raw(wasm_v128_load(from)); }
  void store(void* to) const { wasm_v128_store(to, raw_); }

  // Reads 4, 8 or 16 bytes, and leaves the other lanes zero.
  template <size_t kBytes>
  static Vec load_low(const void* from) {
    if constexpr (kBytes == 4) return from_raw(wasm_v128_load32_zero(from));
    if constexpr (kBytes == 8) return from_raw(wasm_v128_load64_zero(from));
    if constexpr (kBytes == 16) return load(from);
  }

  v128_t raw() const { return raw_; }
  Lanes lanes() const { return __builtin_bit_cast(Lanes, raw_); }
  T operator[](size_t lane) const { return lanes()[lane]; }

  friend Vec operator-(Vec a) { return from_raw(-a.ring()); }
  friend Vec operator+(Vec a, Vec b) { return from_raw(a.ring() + b.ring()); }
  friend Vec operator-(Vec a, Vec b) { return from_raw(a.ring() - b.ring()); }
  friend Vec operator*(Vec a, Vec b) {
    if constexpr (sizeof(T) == 1) {
      // There is no byte multiply: take the even and the odd bytes from 16-bit products.
      using Pairs = Vec<UnsignedOfWidth<2 * sizeof(T)>>;
      const Pairs x = Pairs::from_raw(a.raw_);
      const Pairs y = Pairs::from_raw(b.raw_);
      return from_raw((((x * y) & 0x00FF) | ((x >> 8) * (y & 0xFF00))).raw());
    } else {
      return from_raw(a.ring() * b.ring());
    }
  }
  friend Vec operator/(Vec a, Vec b)
    requires(!kIsInteger)
  {
    return from_raw(a.lanes() / b.lanes());
  }

  // On floats these act on the bits.
  friend Vec operator~(Vec a) { return from_raw(~a.raw_); }
  friend Vec operator&(Vec a, Vec b) { return from_raw(a.raw_ & b.raw_); }
  friend Vec operator|(Vec a, Vec b) { return from_raw(a.raw_ | b.raw_); }
  friend Vec operator^(Vec a, Vec b) { return from_raw(a.raw_ ^ b.raw_); }

  // Integers only. `count` is below the lane's bit count; >> keeps the sign of a signed lane.
  friend Vec operator<<(Vec a, int count) { return from_raw(a.ring() << count); }
  friend Vec operator>>(Vec a, int count) { return from_raw(a.lanes() >> count); }

  Vec& operator+=(Vec other) { return *this = *this + other; }
  Vec& operator-=(Vec other) { return *this = *this - other; }
  Vec& operator*=(Vec other) { return *this = *this * other; }
  Vec& operator&=(Vec other) { return *this = *this & other; }
  Vec& operator|=(Vec other) { return *this = *this | other; }
  Vec& operator^=(Vec other) { return *this = *this ^ other; }

  friend Truth operator==(Vec a, Vec b) { return truth(a.lanes() == b.lanes()); }
  friend Truth operator!=(Vec a, Vec b) { return truth(a.lanes() != b.lanes()); }
  friend Truth operator<(Vec a, Vec b) { return truth(a.ordered() < b.ordered()); }
  friend Truth operator<=(Vec a, Vec b) { return truth(a.ordered() <= b.ordered()); }
  friend Truth operator>(Vec a, Vec b) { return b < a; }
  friend Truth operator>=(Vec a, Vec b) { return b <= a; }

 private:
  static Truth truth(auto comparison) { return {__builtin_bit_cast(v128_t, comparison)}; }

  Ring ring() const { return __builtin_bit_cast(Ring, raw_); }

  // Lanes in the same order that SIMD128 can compare: it has no unsigned 64-bit comparison.
  auto ordered() const {
    if constexpr (std::is_same_v<T, uint64_t>) {
      return Vec<std::make_signed_t<T>>::from_raw((*this ^ (T{1} << 63)).raw_).lanes();
    } else {
      return lanes();
    }
  }

  v128_t raw_;
};

template <class V>
struct LaneTraits {
  using Lane = V;
  using Truth = bool;
  static constexpr size_t kLanes = 1;
  template <class U>
  using With = U;
};

template <class T>
struct LaneTraits<Vec<T>> {
  using Lane = T;
  using Truth = Mask<sizeof(T)>;
  static constexpr size_t kLanes = Vec<T>::kLanes;
  template <class U>
  using With = Vec<U>;
};

// For V a scalar or a Vec: its lane type, how many lanes it has, what comparing it gives, and its
// like with other lanes.
template <class V>
using LaneOf = typename LaneTraits<V>::Lane;
template <class V>
constexpr size_t kLanesOf = LaneTraits<V>::kLanes;
template <class V>
using MaskOf = typename LaneTraits<V>::Truth;
template <class V, class U>
using WithLanes = typename LaneTraits<V>::template With<U>;

template <class V>
concept Vector = !std::is_same_v<V, LaneOf<V>>;

// Each of these holds for a scalar and for a Vec of it.
template <class V>
concept Float = std::floating_point<LaneOf<V>>;
template <class V>
concept Integer = std::integral<LaneOf<V>> && !std::is_same_v<V, bool>;
template <class V>
concept Real = Float<V> || Integer<V>;

// bool, and the Mask that stands for a vector of bool elements.
template <class V>
concept Boolean = std::is_same_v<V, bool> || std::is_same_v<V, Mask<1>>;

}  // namespace oplane::simd
