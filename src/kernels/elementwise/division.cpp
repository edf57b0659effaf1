// Division to a whole quotient, for integers of 32 and 64 bits and for floats.
#include "kernels/map.h"

namespace oplane::kernels {
namespace {

using simd::keep_if;
using simd::select;

// Scalars, and the vectors whose lanes divide exactly as doubles.
template <class V>
concept Divisible = simd::Real<V> && (simd::Scalar<V> || sizeof(simd::LaneOf<V>) == 4);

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

// Below this, a quotient of floats truncates rightly as a double, and times the divisor is exact.
constexpr float kExactQuotient = 0x1p28F;

template <std::floating_point T>
T truncated_remainder(T a, T b) {
  return static_cast<T>(std::fmod(double{a}, double{b}));
}

Vec<float> in_doubles(Vec<float> a, Vec<float> b, auto function) {
  return simd::narrow(function(simd::widen_low(a), simd::widen_low(b)),
                      function(simd::widen_high(a), simd::widen_high(b)));
}

[[gnu::noinline]] Vec<float> remainder_in_doubles(Vec<float> a, Vec<float> b) {
  const auto rest = [](Vec<double> x, Vec<double> y) { return x - simd::trunc(x / y) * y; };
  const Vec<float> result = simd::copysign(in_doubles(a, b, rest), a);
  // Where a is not finite, or b is 0 or NaN, the result is already NaN.
  const auto rare =
      (simd::abs(a) > simd::abs(b) * kExactQuotient && !simd::isnan(result)) || simd::isinf(b);
  return simd::any(rare) ? simd::patch_lanes(rare, result, truncated_remainder<float>, a, b)
                         : result;
}

[[gnu::always_inline]] inline Vec<float> truncated_remainder(Vec<float> a, Vec<float> b) {
  // A quotient of 12 bits times either 12-bit half of the divisor is exact, as are the differences.
  const Vec<float> x = simd::abs(a);
  const Vec<float> y = simd::abs(b);
  const Vec<float> quotient = simd::trunc(x / y);
  const Vec<float> high = simd::reinterpret<float>(simd::to_bits(y) & 0xFFFFF000U);
  const Vec<float> rest = (x - quotient * high) - quotient * (y - high);
  // The second test fails where a product overflowed or the divisor is infinite.
  if (!simd::all(quotient < 0x1p12F && rest > -y)) [[unlikely]] {
    return remainder_in_doubles(a, b);
  }
  // The division may have rounded up to a whole number.
  return simd::copysign(rest + keep_if(rest < 0, y), a);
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
template <simd::Float V>
[[gnu::noinline]] V floored_quotient(V a, V b) {
  const V rest = truncated_remainder(a, b);
  const V nearly_whole = (a - rest) / b - keep_if(rounded_up(rest, b), V(1));
  const V below = simd::floor(nearly_whole);
  const V whole = below + keep_if(nearly_whole - below > 0.5F, V(1));
  return select(b == 0, a / b, simd::copysign(whole, a / b));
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
