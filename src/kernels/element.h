// How each C++ element type maps to a dtype, and moves between memory and a formula.
#pragma once

#include <bit>

#include "core/dtype.h"
#include "simd/complex.h"
#include "simd/convert.h"

namespace oplane::kernels {

using simd::Complex;
using simd::Mask;
using simd::Vec;

template <class T>
struct Element {
  using Vector = Vec<T>;
  static constexpr size_t kLanes = Vector::kLanes;
  static constexpr DType kDType = [] {
    if (std::is_floating_point_v<T>) return sizeof(T) == 4 ? DType::kFloat32 : DType::kFloat64;
    const DType narrowest = std::is_signed_v<T> ? DType::kInt8 : DType::kUInt8;
    return static_cast<DType>(static_cast<int>(narrowest) + std::countr_zero(sizeof(T)));
  }();

  static T load(const std::byte* from) { return simd::load<T>(from); }
  static Vector load_vector(const std::byte* from) { return Vector::load(from); }
  static void store_vector(std::byte* to, Vector x) { x.store(to); }
};

// Any non-zero byte reads as true; true is written as 1.
template <>
struct Element<bool> {
  using Vector = Mask<1>;
  static constexpr size_t kLanes = simd::kVectorBytes;
  static constexpr DType kDType = DType::kBool;

  static bool load(const std::byte* from) { return *from != std::byte{0}; }
  static Vector load_vector(const std::byte* from) { return Vec<uint8_t>::load(from) != 0; }
  static void store_vector(std::byte* to, Vector x) { simd::keep_if(x, Vec<uint8_t>(1)).store(to); }
};

// Interleaved in memory, split into real and imaginary vectors for a formula.
template <class T>
struct Element<Complex<T>> {
  using Vector = Complex<Vec<T>>;
  static constexpr size_t kLanes = Vec<T>::kLanes;
  static constexpr DType kDType = complex_of(Element<T>::kDType);

  static Complex<T> load(const std::byte* from) {
    return {simd::load<T>(from), simd::load<T>(from + sizeof(T))};
  }
  static Vector load_vector(const std::byte* from) {
    const auto low = Vec<T>::load(from);
    const auto high = Vec<T>::load(from + simd::kVectorBytes);
    return {even_lanes(low, high), odd_lanes(low, high)};
  }
  static void store_vector(std::byte* to, Vector z) {
    zip_low(z.re, z.im).store(to);
    zip_high(z.re, z.im).store(to + simd::kVectorBytes);
  }
};

// Groups of element types. `table` takes these and single types alike.
template <class... Ts>
struct Types {};

using SignedIntegers = Types<int8_t, int16_t, int32_t, int64_t>;
using UnsignedIntegers = Types<uint8_t, uint16_t, uint32_t, uint64_t>;
using Integers = Types<SignedIntegers, UnsignedIntegers>;
using Floats = Types<float, double>;
using Complexes = Types<Complex<float>, Complex<double>>;

}  // namespace oplane::kernels
