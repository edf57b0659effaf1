// Division to a whole quotient, for integers of 32 and 64 bits and for floats.
#include "kernels/map.h"
#include "simd/math/exact.h"

namespace oplane::kernels {
namespace {

using simd::keep_if;
using simd::select;

// All but vectors of 64-bit integers, which do not divide exactly as doubles.
template <class V>
concept Divisible =
    simd::Float<V> || (simd::Integer<V> && (simd::Scalar<V> || sizeof(simd::LaneOf<V>) == 4));

template <std::integral T>
T truncated_quotient(T a, T b) {
  if (b == 0) return 0;
  if (std::is_signed_v<T> && b == static_cast<T>(-1)) return simd::wrapping_neg(a);
  return a / b;
}

template <std::integral T>
Vec<T> truncated_quotient(Vec<T> a, Vec<T> b) {
  const auto low_lanes = [](Vec<T> x, Vec<T> y) {
    // The sum's low 32 bits are the quotient's.
    return simd::reinterpret<T>(simd::trunc(simd::to_double(x) / simd::to_double(y)) + 0x1.8p52);
  };
  const auto high = [](Vec<T> x) { return simd::shuffle<2, 3, 2, 3>(x, x); };
  return keep_if(b != 0, simd::even_lanes(low_lanes(a, b), low_lanes(high(a), high(b))));
}

template <simd::Integer V>
V truncated_remainder(V a, V b) {
  return keep_if(b != 0, simd::wrapping_sub(a, simd::wrapping_mul(truncated_quotient(a, b), b)));
}

// The remainder of x >= 0 by y >= 0, or NaN where a step overflows or an operand is not finite.
// What a rounded quotient leaves is always a float64, if `leftover(x, quotient)` can find it
// without rounding. It may be negative, and is 52 bits shorter than x, so one turn is usually all.
template <class V>
[[gnu::always_inline]] inline V remainder_by(V x, V y, const auto& leftover) {
  OPLANE_KEEP_ROLLED
  do {
    x = leftover(x, simd::trunc(x / y));
  } while (simd::any(simd::abs(x) >= y));
  return x + keep_if(x < V{}, y);
}

// V is double or a vector of them.
template <class V>
[[gnu::always_inline]] inline V remainder_of_doubles(V a, V b) {
  const V y = simd::abs(b);
  const V rest = remainder_by(simd::abs(a), y, [&](V x, V quotient) {
    const auto [product, error] = simd::exact_product(quotient, y);
    return (x - product) - error;
  });
  return simd::copysign(rest, a);
}

[[gnu::noinline]] double remainder_of_scalars(double a, double b) {
  const double rest = remainder_of_doubles(a, b);
  return simd::isnan(rest) ? std::fmod(a, b) : rest;
}

template <std::floating_point T>
T truncated_remainder(T a, T b) {
  return static_cast<T>(remainder_of_scalars(a, b));
}

[[gnu::always_inline]] inline Vec<double> truncated_remainder(Vec<double> a, Vec<double> b) {
  const Vec<double> rest = remainder_of_doubles(a, b);
  if (!simd::any(simd::isnan(rest))) [[likely]] {
    return rest;
  }
  // Where a is not finite, or b is 0 or NaN, NaN is right.
  const auto rare = simd::isnan(rest) && simd::isfinite(a) && simd::abs(b) > 0;
  return simd::patch_lanes(rare, rest, remainder_of_scalars, a, b);
}

Vec<float> in_doubles(Vec<float> a, Vec<float> b, auto function) {
  return simd::narrow(function(simd::widen_low(a), simd::widen_low(b)),
                      function(simd::widen_high(a), simd::widen_high(b)));
}

// For magnitudes of any size. Either half of a quotient times a float32 is exact.
[[gnu::always_inline]] inline Vec<float> remainder_in_doubles(Vec<float> x, Vec<float> y) {
  const Vec<float> rest = in_doubles(x, y, [](Vec<double> dividend, Vec<double> divisor) {
    return remainder_by(dividend, divisor, [&](Vec<double> left, Vec<double> quotient) {
      const auto high = simd::reinterpret<double>(simd::to_bits(quotient) >> 27 << 27);
      return (left - high * divisor) - (quotient - high) * divisor;
    });
  });
  return select(x < y, x, rest);  // The divisor may be infinite.
}

// Of magnitudes.
[[gnu::always_inline]] inline Vec<float> remainder_of(Vec<float> x, Vec<float> y) {
  // A quotient of 12 bits times either 12-bit half of the divisor is exact, as are the differences.
  const Vec<float> quotient = simd::trunc(x / y);
  const Vec<float> high = simd::reinterpret<float>(simd::to_bits(y) & 0xFFFFF000U);
  const Vec<float> rest = (x - quotient * high) - quotient * (y - high);
  // The second test fails where the division rounded up to a whole number, a product overflowed or
  // the divisor is infinite.
  if (simd::all(quotient < 0x1p12F && rest >= Vec<float>{})) [[likely]] {
    return rest;
  }
  return simd::abs(remainder_in_doubles(x, y));
}

[[gnu::always_inline]] inline Vec<float> truncated_remainder(Vec<float> a, Vec<float> b) {
  const Vec<float> x = simd::abs(a);
  return remainder_of(x, simd::abs(b)) | (a ^ x);
}

// Whether truncation rounded the quotient up, given the remainder that it left.
template <class V>
simd::MaskOf<V> rounded_up(V rest, V divisor) {
  return rest != 0 && (rest < 0) != (divisor < 0);
}

struct TruncDivide {
  static constexpr size_t kUnroll = 1;
  template <Divisible V>
  V operator()(V a, V b) const {
    return truncated_quotient(a, b);
  }
};

struct Fmod {
  static constexpr size_t kUnroll = 1;
  template <Divisible V>
  V operator()(V a, V b) const {
    return truncated_remainder(a, b);
  }
};

// As Python does it: floor(a / b) is 1 too large where the division rounds up to a whole number.
// `multiple` is `a` less its truncated remainder.
template <simd::Float V>
V floored_quotient(V a, V b, V multiple, simd::MaskOf<V> is_rounded_up) {
  const V nearly_whole = multiple / b - keep_if(is_rounded_up, V(1));
  const V below = simd::floor(nearly_whole);
  const V whole = below + keep_if(nearly_whole - below > 0.5F, V(1));
  return select(b == 0, a / b, simd::copysign(whole, a / b));
}

template <simd::Float V>
V floored_quotient(V a, V b) {
  const V rest = truncated_remainder(a, b);
  return floored_quotient(a, b, a - rest, rounded_up(rest, b));
}

// The same bits without the remainder. In doubles the multiple is exact for a quotient below 2^28,
// and past that it rounds to `a` either way.
Vec<float> floored_quotient(Vec<float> a, Vec<float> b) {
  const auto multiple_of = [](Vec<double> x, Vec<double> y) { return simd::trunc(x / y) * y; };
  const Vec<double> low = multiple_of(simd::widen_low(a), simd::widen_low(b));
  const Vec<double> high = multiple_of(simd::widen_high(a), simd::widen_high(b));
  const auto has_rest = simd::narrow(low != simd::widen_low(a), high != simd::widen_high(a));
  // An infinite divisor leaves all of `a`, and an infinite `a` gives NaN.
  const Vec<float> multiple = keep_if(!simd::isinf(b), simd::narrow(low, high)) + a * 0;
  return floored_quotient(a, b, multiple, has_rest && rounded_up(a, b));
}

struct FloorDivide {
  static constexpr size_t kUnroll = 1;
  template <Divisible V>
  V operator()(V a, V b) const {
    if constexpr (simd::Integer<V>) {
      return truncated_quotient(a, b) - keep_if(rounded_up(truncated_remainder(a, b), b), V(1));
    } else {
      return floored_quotient(a, b);
    }
  }
  Vec<float> operator()(Vec<float> a, Vec<float> b) const {
    // Below this, floored_quotient is exact too, so that a lane never depends on its neighbours.
    constexpr float kSmallQuotient = 0x1p21F;
    // Only a quotient that is whole can have been rounded across a whole number.
    const Vec<float> quotient = a / b;
    const Vec<float> whole = simd::floor(quotient);
    if (simd::all(whole < quotient && simd::abs(quotient) < kSmallQuotient)) return whole;
    if (!simd::all(simd::abs(a) < simd::abs(b) * kSmallQuotient && simd::isfinite(b)))
      return floored_quotient(a, b);
    return in_doubles(a, b, [](Vec<double> x, Vec<double> y) { return simd::floor(x / y); });
  }
};

struct Remainder {
  static constexpr size_t kUnroll = 1;
  template <Divisible V>
  V operator()(V a, V b) const {
    const V rest = truncated_remainder(a, b);
    return select(rounded_up(rest, b), simd::wrapping_add(rest, b), rest);
  }
  Vec<float> operator()(Vec<float> a, Vec<float> b) const {
    const Vec<float> rest = truncated_remainder(a, b);
    // Subtracting +0 keeps a zero's sign.
    return rest - keep_if(simd::signbit(a ^ b) && rest != Vec<float>{}, -b);
  }
};

using Signed = Types<int32_t, int64_t>;
using Unsigned = Types<uint32_t, uint64_t>;

constexpr auto kFloorDivideRows =
    join(table<FloorDivide, Signed, Floats>, table<TruncDivide, Unsigned>);
constexpr auto kRemainderRows = join(table<Remainder, Signed, Floats>, table<Fmod, Unsigned>);

}  // namespace

// The quotient rounded towards zero, and its remainder. Here and below, an integer divided by 0
// gives 0, as quotient and as remainder, and the lowest one divided by -1 wraps.
extern constinit const Primitive kTruncDivide = {"truncDivide",
                                                 table<TruncDivide, Signed, Unsigned>};
extern constinit const Primitive kFmod = {"fmod", table<Fmod, Signed, Unsigned, Floats>};
// The quotient rounded down, and its remainder.
extern constinit const Primitive kFloorDivide = {"floorDivide", kFloorDivideRows};
extern constinit const Primitive kRemainder = {"remainder", kRemainderRows};

}  // namespace oplane::kernels
