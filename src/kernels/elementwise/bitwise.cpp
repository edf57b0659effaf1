#include "kernels/elementwise/logic.h"
#include "kernels/elementwise/sharing.h"
#include "simd/fixed_point.h"

namespace oplane::kernels {
namespace {

using simd::LaneOf;

template <class Formula>
constexpr auto kBytewise =
    join(table<Formula, bool>,
         with_signed(join(table<Formula, uint8_t>, partwise<Formula, uint16_t, uint8_t>(),
                          partwise<Formula, uint32_t, uint8_t>(),
                          partwise<Formula, uint64_t, uint8_t>())));

enum class Direction : uint8_t { kLeft, kRight };

template <class V>
constexpr int kBits = 8 * sizeof(LaneOf<V>);

// By `count` modulo the width.
template <Direction kDirection, class V>
V shift(V x, LaneOf<V> count) {
  const auto bits = static_cast<int>(count & (kBits<V> - 1));
  return static_cast<V>(kDirection == Direction::kLeft ? x << bits : x >> bits);
}

// Replaces the lanes of `shifted` whose count is out of range.
template <Direction kDirection, class V>
V saturated(V shifted, V count) {
  const auto in_range = (count & static_cast<LaneOf<V>>(-kBits<V>)) == 0;
  if constexpr (kDirection == Direction::kRight && std::is_signed_v<LaneOf<V>>) {
    return simd::select(in_range, shifted, static_cast<V>(shifted >> (kBits<V> - 1)));
  } else {
    return simd::keep_if(in_range, shifted);
  }
}

// For a count that is the same in every lane, which is all that SIMD128 has instructions for.
template <Direction kDirection>
struct UniformShift {
  static constexpr size_t kUnroll = 2;
  template <simd::Scalar T>
  T operator()(T x, T count) const {
    return saturated<kDirection>(shift<kDirection>(x, count), count);
  }
  template <class T>
  Vec<T> operator()(Vec<T> x, Vec<T> count) const {
    return saturated<kDirection>(shift<kDirection>(x, count[0]), count);
  }
};

// 2^n, or 0 for an n from 32 to 255. Each byte of a lane looks up its own part.
Vec<uint32_t> power_of_two(Vec<uint32_t> n) {
  const auto bits =
      simd::reinterpret<uint8_t>(zip_low(Vec<uint64_t>(0x8040201008040201), Vec<uint64_t>{}));
  const auto places = simd::reinterpret<uint8_t>(n * 0x01010101) -
                      simd::reinterpret<uint8_t>(Vec<uint32_t>(0x18100800));
  return simd::reinterpret<uint32_t>(swizzle(bits, places));
}

// Shifts of 32-bit lanes as multiplications.
template <Direction kDirection, class T>
Vec<T> shift_words(Vec<T> x, Vec<T> count) {
  const Vec<uint32_t> n = simd::min(simd::to_bits(count), 32);
  if constexpr (kDirection == Direction::kLeft) {
    return x * simd::reinterpret<T>(power_of_two(n));
  } else {
    const Vec<T> sign = std::is_signed_v<T> ? x >> 31 : Vec<T>{};
    // This is 2^(31 - n), and 0 for an n of 32.
    const Vec<uint32_t> factor = power_of_two(n ^ 31);
    return simd::reinterpret<T>(simd::multiply_q31(simd::to_bits(x ^ sign), factor)) ^ sign;
  }
}

// Shifts once per bit of the count, or once per lane where there are two.
template <Direction kDirection>
struct LanewiseShift {
  static constexpr size_t kUnroll = 1;
  template <simd::Scalar T>
  T operator()(T x, T count) const {
    return UniformShift<kDirection>{}(x, count);
  }
  template <class T>
  Vec<T> operator()(Vec<T> x, Vec<T> count) const {
    if constexpr (Vec<T>::kLanes == 2) {
      x = simd::shuffle<0, 3>(shift<kDirection>(x, count[0]), shift<kDirection>(x, count[1]));
    } else if constexpr (Vec<T>::kLanes == 4) {
      return shift_words<kDirection>(x, count);
    } else {
      unrolled<std::countr_zero(8 * sizeof(T))>([&](size_t bit) {
        const auto step = static_cast<T>(1 << bit);
        x = simd::select((count & step) == 0, x, shift<kDirection>(x, step));
      });
    }
    return saturated<kDirection>(x, count);
  }
};

template <Direction kDirection, class T>
void shift_loop(size_t n, const Source* in, std::byte* out) noexcept {
  constexpr MapFunction kUniform = kernel_of<UniformShift<kDirection>, T>.ai_core;
  constexpr MapFunction kLanewise = kernel_of<LanewiseShift<kDirection>, T>.ai_core;
  (in[1].is_repeated() ? kUniform : kLanewise)(n, in, out);
}

template <Direction kDirection, class... Ts>
constexpr std::array<MapKernel, sizeof...(Ts)> shifts(Types<Ts...> /*types*/) {
  return {MapKernel{Element<Ts>::kDType, Element<Ts>::kDType, 2, false, shift_loop<kDirection, Ts>,
                    kernel_of<UniformShift<kDirection>, Ts>.ai_cpu}...};
}

constexpr auto kLeftShifts = with_signed(shifts<Direction::kLeft>(UnsignedIntegers{}));
constexpr auto kRightShifts = join(shifts<Direction::kRight>(SignedIntegers{}),
                                   shifts<Direction::kRight>(UnsignedIntegers{}));

}  // namespace

extern constinit const Primitive kBitwiseAnd = {"bitwiseAnd", kBytewise<And>, "a b and"};
extern constinit const Primitive kBitwiseOr = {"bitwiseOr", kBytewise<Or>, "a b or"};
extern constinit const Primitive kBitwiseXor = {"bitwiseXor", kBytewise<Xor>, "a b xor"};
extern constinit const Primitive kBitwiseNot = {"bitwiseNot", kBytewise<Not>, "a not"};
// A count that is negative, or not below the width, shifts every bit out.
extern constinit const Primitive kLeftShift = {"bitwiseLeftShift", kLeftShifts};
extern constinit const Primitive kRightShift = {"bitwiseRightShift", kRightShifts};

}  // namespace oplane::kernels
