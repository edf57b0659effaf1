// Conversion of one element, or one vector, between two element types.
#pragma once

#include "kernels/element.h"
#include "simd/half.h"

namespace oplane::kernels {

template <simd::Half T>
struct Element<T> {
  static constexpr DType kDType =
      std::is_same_v<T, simd::Float16> ? DType::kFloat16 : DType::kBFloat16;

  static T load(const std::byte* from) { return simd::load<T>(from); }
};

// Floats become integers by truncating and saturating, NaN giving 0.
template <class To, class From>
To convert(From x) {
  if constexpr (simd::Half<From>) {
    return From::decode(int32_t{x.bits});
  } else if constexpr (simd::Half<To>) {
    return {static_cast<uint16_t>(To::encode(x))};
  } else if constexpr (simd::Float<From> && simd::Integer<To>) {
    using Range = std::numeric_limits<To>;
    if (x >= static_cast<From>(Range::max())) return Range::max();
    if (x <= static_cast<From>(Range::min())) return Range::min();
    return simd::isnan(x) ? To{0} : static_cast<To>(x);
  } else {
    return static_cast<To>(x);
  }
}

// The integer of `Width` bytes with T's signedness.
template <class T, size_t Width>
using Resized =
    std::conditional_t<std::is_signed_v<T>, std::make_signed_t<simd::UnsignedOfWidth<Width>>,
                       simd::UnsignedOfWidth<Width>>;

template <class To, class From>
Vec<To> load_as(const std::byte* run, size_t index);

template <simd::Integer To, simd::Integer From>
Vec<To> load_integers_as(const std::byte* run, size_t index) {
  if constexpr (sizeof(To) == sizeof(From)) {
    return Vec<To>::load(run + index * simd::kVectorBytes);
  } else if constexpr (sizeof(To) > sizeof(From)) {
    const auto narrow = load_as<Resized<From, sizeof(To) / 2>, From>(run, index / 2);
    return simd::reinterpret<To>(index % 2 == 0 ? widen_low(narrow) : widen_high(narrow));
  } else {
    using Wide = Resized<To, 2 * sizeof(To)>;
    return even_lanes(simd::reinterpret<To>(load_as<Wide, From>(run, 2 * index)),
                      simd::reinterpret<To>(load_as<Wide, From>(run, 2 * index + 1)));
  }
}

template <class To, simd::Float From>
Vec<To> load_floats_as(const std::byte* run, size_t index) {
  const auto input = [&](size_t i) { return load_as<From, From>(run, i); };
  if constexpr (std::is_same_v<To, double>) {
    return widen_low(Vec<float>::load_low<8>(run + 8 * index));
  } else if constexpr (std::is_same_v<To, float>) {
    return narrow(input(2 * index), input(2 * index + 1));
  } else if constexpr (sizeof(To) < 4) {
    using Wide = Resized<int, 2 * sizeof(To)>;
    return simd::narrow_saturating<To>(load_as<Wide, From>(run, 2 * index),
                                       load_as<Wide, From>(run, 2 * index + 1));
  } else {
    const auto truncate = [](auto... x) {
      if constexpr (std::is_signed_v<To>) {
        return to_int32(x...);
      } else {
        return to_uint32(x...);
      }
    };
    if constexpr (sizeof(From) == 4) {
      return truncate(input(index));
    } else {
      return truncate(input(2 * index), input(2 * index + 1));
    }
  }
}

// Vector `index` of a run of From, had the whole run been converted to To.
template <class To, class From>
Vec<To> load_as(const std::byte* run, size_t index) {
  if constexpr (std::is_same_v<To, From>) {
    return Vec<To>::load(run + index * simd::kVectorBytes);
  } else if constexpr (simd::Half<From>) {
    return From::decode(load_as<int32_t, uint16_t>(run, index));
  } else if constexpr (std::is_same_v<From, bool> && sizeof(To) == 1) {
    return simd::min(load_as<uint8_t, uint8_t>(run, index), 1);
  } else if constexpr (std::is_same_v<From, bool>) {
    return simd::keep_if(simd::spread<sizeof(To)>(Element<bool>::load_vector(run), index),
                         Vec<To>(1));
  } else if constexpr (simd::Float<From>) {
    return load_floats_as<To, From>(run, index);
  } else if constexpr (simd::Integer<To>) {
    return load_integers_as<To, From>(run, index);
  } else if constexpr (std::is_same_v<To, double>) {
    return to_double(Vec<From>::template load_low<8>(run + 8 * index));
  } else {
    return to_float(
        load_as<std::conditional_t<sizeof(From) == 4, From, int32_t>, From>(run, index));
  }
}

}  // namespace oplane::kernels
