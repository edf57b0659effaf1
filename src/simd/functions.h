// Lane-wise functions. Each takes a scalar or a Vec and gives the same bits for both.
#pragma once

#include <bit>
#include <cmath>
#include <cstring>
#include <limits>

#include "simd/vec.h"

namespace oplane::simd {

// A parameter that follows an earlier one's type, so that it may be given a literal.
template <class V>
using Like = std::type_identity_t<V>;

#ifdef __wasm_relaxed_simd__
constexpr bool kIsRelaxed = true;
#else
constexpr bool kIsRelaxed = false;
#endif

template <class V>
using Limits = std::numeric_limits<LaneOf<V>>;

// A scalar or a Vec, at any alignment.
template <class V>
V load(const void* from) {
  V value;
  std::memcpy(&value, from, sizeof(V));
  return value;
}

template <class V>
void store(void* to, V value) {
  std::memcpy(to, &value, sizeof(V));
}

// The same bits as lanes of type U.
template <Scalar U, Real V>
WithLanes<V, U> reinterpret(V x) {
  return std::bit_cast<WithLanes<V, U>>(x);
}

template <Real V>
auto to_bits(V x) {
  return reinterpret<UnsignedOfWidth<sizeof(LaneOf<V>)>>(x);
}

template <Real V>
auto to_signed_bits(V x) {
  return reinterpret<std::make_signed_t<UnsignedOfWidth<sizeof(LaneOf<V>)>>>(x);
}

// Bit i is set where lane i is true.
template <size_t Width>
uint32_t bitmask(Mask<Width> mask) {
  if constexpr (Width == 1) return static_cast<uint32_t>(wasm_i8x16_bitmask(mask.raw));
  if constexpr (Width == 2) return static_cast<uint32_t>(wasm_i16x8_bitmask(mask.raw));
  if constexpr (Width == 4) return static_cast<uint32_t>(wasm_i32x4_bitmask(mask.raw));
  if constexpr (Width == 8) return static_cast<uint32_t>(wasm_i64x2_bitmask(mask.raw));
}

template <size_t Width>
bool any(Mask<Width> mask) {
  return wasm_v128_any_true(mask.raw);
}
inline bool any(bool truth) { return truth; }

template <size_t Width>
bool all(Mask<Width> mask) {
  return bitmask(mask) == (1U << (kVectorBytes / Width)) - 1;
}
inline bool all(bool truth) { return truth; }

// Either choice may be a literal, which takes the other's type.
template <size_t Width, class A, class B, Vector V = std::common_type_t<A, B>>
  requires(sizeof(LaneOf<V>) == Width)
V select(Mask<Width> mask, A if_true, B if_false) {
  return V::from_raw(wasm_v128_bitselect(V(if_true).raw(), V(if_false).raw(), mask.raw));
}

template <size_t Width>
Mask<Width> select(Mask<Width> mask, Mask<Width> if_true, Mask<Width> if_false) {
  return {wasm_v128_bitselect(if_true.raw, if_false.raw, mask.raw)};
}

template <Scalar A, Scalar B, class T = std::common_type_t<A, B>>
T select(bool truth, A if_true, B if_false) {
  return truth ? static_cast<T>(if_true) : static_cast<T>(if_false);
}

// select(mask, x, 0) in one instruction rather than three.
template <Real V>
V keep_if(MaskOf<V> mask, V x) {
  if constexpr (Vector<V>) {
    return x & V::from_raw(mask.raw);
  } else {
    return mask ? x : V{0};
  }
}

// As std::min and std::max: `a` when either is NaN, or both are zeros. One instruction on x64,
// where the NaN-propagating f32x4.min takes eight.
template <Real V>
V min(V a, Like<V> b) {
  if constexpr (std::is_same_v<V, Vec<float>>) {
    return V::from_raw(wasm_f32x4_pmin(a.raw(), b.raw()));
  } else if constexpr (std::is_same_v<V, Vec<double>>) {
    return V::from_raw(wasm_f64x2_pmin(a.raw(), b.raw()));
  } else if constexpr (Vector<V> && sizeof(LaneOf<V>) < 8) {
    return V::from_raw(b.lanes() < a.lanes() ? b.lanes() : a.lanes());
  } else {
    return select(b < a, b, a);
  }
}

template <Real V>
V max(V a, Like<V> b) {
  if constexpr (std::is_same_v<V, Vec<float>>) {
    return V::from_raw(wasm_f32x4_pmax(a.raw(), b.raw()));
  } else if constexpr (std::is_same_v<V, Vec<double>>) {
    return V::from_raw(wasm_f64x2_pmax(a.raw(), b.raw()));
  } else if constexpr (Vector<V> && sizeof(LaneOf<V>) < 8) {
    return V::from_raw(a.lanes() < b.lanes() ? b.lanes() : a.lanes());
  } else {
    return select(a < b, b, a);
  }
}

// a * b + c, and c - a * b. In the relaxed module the engine may round a vector's only once, so a
// formula that uses these must keep its bound either way.
template <class V>
[[gnu::always_inline]] inline V multiply_add(V a, Like<V> b, Like<V> c) {
#ifdef __wasm_relaxed_simd__
  if constexpr (std::is_same_v<V, Vec<float>>) {
    return V::from_raw(wasm_f32x4_relaxed_madd(a.raw(), b.raw(), c.raw()));
  } else if constexpr (std::is_same_v<V, Vec<double>>) {
    return V::from_raw(wasm_f64x2_relaxed_madd(a.raw(), b.raw(), c.raw()));
  }
#endif
  return a * b + c;
}

template <class V>
[[gnu::always_inline]] inline V subtract_product(Like<V> c, V a, Like<V> b) {
#ifdef __wasm_relaxed_simd__
  if constexpr (std::is_same_v<V, Vec<float>>) {
    return V::from_raw(wasm_f32x4_relaxed_nmadd(a.raw(), b.raw(), c.raw()));
  } else if constexpr (std::is_same_v<V, Vec<double>>) {
    return V::from_raw(wasm_f64x2_relaxed_nmadd(a.raw(), b.raw(), c.raw()));
  }
#endif
  return c - a * b;
}

// Arithmetic that wraps for scalar integers too, where C++ leaves overflow undefined.
template <Real V>
auto wrapping(V x) {
  if constexpr (std::integral<V>) {
    return static_cast<std::common_type_t<std::make_unsigned_t<V>, unsigned>>(x);
  } else {
    return x;
  }
}

template <Real V>
V wrapping_add(V a, Like<V> b) {
  return static_cast<V>(wrapping(a) + wrapping(b));
}

template <Real V>
V wrapping_sub(V a, Like<V> b) {
  return static_cast<V>(wrapping(a) - wrapping(b));
}

template <Real V>
V wrapping_mul(V a, Like<V> b) {
  return static_cast<V>(wrapping(a) * wrapping(b));
}

template <Real V>
V wrapping_neg(V x) {
  return static_cast<V>(-wrapping(x));
}

// The most negative integer is its own absolute value.
template <Real V>
V abs(V x) {
  if constexpr (std::is_unsigned_v<LaneOf<V>>) {
    return x;
  } else if constexpr (std::floating_point<V>) {
    return std::abs(x);
  } else if constexpr (std::integral<V>) {
    return x < 0 ? wrapping_neg(x) : x;
  } else if constexpr (Float<V>) {
    return V::from_raw(V::kLanes == 4 ? wasm_f32x4_abs(x.raw()) : wasm_f64x2_abs(x.raw()));
  } else {
    return V::from_raw(x.lanes() < 0 ? (-x).lanes() : x.lanes());
  }
}

#define OPLANE_FLOAT_FUNCTION(name, scalar_name, instruction) \
  template <Float V>                                          \
  V name(V x) {                                               \
    if constexpr (Scalar<V>) {                                \
      return std::scalar_name(x);                             \
    } else if constexpr (V::kLanes == 4) {                    \
      return V::from_raw(wasm_f32x4_##instruction(x.raw()));  \
    } else {                                                  \
      return V::from_raw(wasm_f64x2_##instruction(x.raw()));  \
    }                                                         \
  }

OPLANE_FLOAT_FUNCTION(sqrt, sqrt, sqrt)
OPLANE_FLOAT_FUNCTION(floor, floor, floor)
OPLANE_FLOAT_FUNCTION(ceil, ceil, ceil)
OPLANE_FLOAT_FUNCTION(trunc, trunc, trunc)
OPLANE_FLOAT_FUNCTION(nearest, nearbyint, nearest)  // Ties go to even.

#undef OPLANE_FLOAT_FUNCTION

template <Float V>
V copysign(V magnitude, Like<V> sign) {
  if constexpr (Scalar<V>) {
    return std::copysign(magnitude, sign);
  } else {
    return abs(magnitude) | (sign & -0.0);
  }
}

template <Float V>
MaskOf<V> signbit(V x) {
  return to_signed_bits(x) < 0;
}

template <Float V>
MaskOf<V> isnan(V x) {
  return x != x;  // NOLINT(misc-redundant-expression)
}

template <Float V>
MaskOf<V> isinf(V x) {
  return abs(x) == Limits<V>::infinity();
}

template <Float V>
MaskOf<V> isfinite(V x) {
  return abs(x) < Limits<V>::infinity();
}

// 0 for a finite number, and NaN for any other.
template <Float V>
V zero_if_finite(V x) {
  return x - x;  // NOLINT(misc-redundant-expression)
}

// Replaces the lanes of `result` where `rare` holds by `function` of the same lanes of `inputs`.
// For arguments too unusual to deserve vector code; call it behind `if (any(rare))`.
template <class T, class... Inputs>
[[gnu::noinline]] Vec<T> patch_lanes(Mask<sizeof(T)> rare, Vec<T> result,
                                     Like<T (*)(LaneOf<Inputs>...)> function, Inputs... inputs) {
  auto lanes = result.lanes();
  for (uint32_t left = bitmask(rare); left != 0; left &= left - 1) {
    const auto lane = static_cast<size_t>(std::countr_zero(left));
    lanes[lane] = function(inputs[lane]...);
  }
  return Vec<T>::from_raw(lanes);
}

}  // namespace oplane::simd
