#include "kernels/elementwise/cast.h"

#include <array>
#include <cstring>

#include "core/cold.h"
#include "kernels/elementwise/convert.h"
#include "kernels/map.h"

namespace oplane::kernels {
namespace {

using simd::BFloat16;
using simd::Float16;

template <class To>
struct ConvertTo {
  To operator()(auto x) const { return convert<To>(x); }
};

template <class From, class To>
auto converted_vector(const std::byte* batch, size_t index) {
  if constexpr (simd::Half<To>) {
    return simd::narrow_saturating<uint16_t>(
        To::encode(load_as<float, From>(batch, 2 * index)),
        To::encode(load_as<float, From>(batch, 2 * index + 1)));
  } else {
    return load_as<To, From>(batch, index);
  }
}

// Stands in for a map formula's vector loop, which cannot change the number of lanes.
template <class From, class To>
[[gnu::flatten]] void convert_vectors(size_t n, const Source* in, std::byte* out) noexcept {
  constexpr size_t kVectors = kBatch * sizeof(To) / simd::kVectorBytes;
  Cursor batch(*in, kBatch * sizeof(From));
  OPLANE_KEEP_ROLLED
  for (; n != 0; n -= kBatch, out += kBatch * sizeof(To), batch.advance()) {
    std::array<decltype(converted_vector<From, To>(out, 0)), kVectors> results;
    unrolled<kVectors>([&](size_t i) { results[i] = converted_vector<From, To>(batch.data(), i); });
    unrolled<kVectors>([&](size_t i) { results[i].store(out + i * simd::kVectorBytes); });
  }
}

template <class From, class To, MapFunction kAiCore = convert_vectors<From, To>>
constexpr MapKernel kHop = {Element<From>::kDType,
                            Element<To>::kDType,
                            1,
                            false,
                            kAiCore,
                            scalar_loop<ConvertTo<To>, To, From>};

template <class A, class... Bs>
constexpr auto kBothWays = std::array{kHop<A, Bs>..., kHop<Bs, A>...};

// SIMD128 has no conversion between floats and 64-bit integers.
template <class A, class... Bs>
constexpr auto kBothWaysScalar = std::array{kHop<A, Bs, nullptr>..., kHop<Bs, A, nullptr>...};

template <class From, class... Tos>
constexpr auto kFrom = std::array{kHop<From, Tos>...};

// Runs a real kernel over both parts of complex numbers.
template <MapFunction kFunction, size_t kResultWidth>
void on_parts(size_t n, const Source* in, std::byte* out) noexcept {
  const Source parts = Source::run(in->data);
  const size_t step = in->is_repeated() ? kBatch : n;
  OPLANE_KEEP_ROLLED
  for (; n != 0; n -= step, out += step * kResultWidth) kFunction(2 * step, &parts, out);
}

template <const MapKernel& kReal>
constexpr MapKernel complex_hop() {
  constexpr DType kResult = complex_of(kReal.result);
  return {complex_of(kReal.compute),
          kResult,
          1,
          false,
          on_parts<kReal.ai_core, width_of(kResult)>,
          on_parts<kReal.ai_cpu, width_of(kResult)>};
}

struct IsNonZero {
  template <simd::Real V>
  simd::MaskOf<V> operator()(V x) const {
    return x != 0;
  }
  template <class V>
  simd::MaskOf<V> operator()(Complex<V> z) const {
    return z.re != 0 || z.im != 0;
  }
};

struct RealPart {
  template <class V>
  V operator()(Complex<V> z) const {
    return z.re;
  }
};

struct WithZeroImaginary {
  template <class V>
  Complex<V> operator()(V x) const {
    return {x, 0};
  }
};

constexpr MapKernel relabelled(MapKernel kernel, DType from, DType to) {
  kernel.compute = from;
  kernel.result = to;
  return kernel;
}

constexpr DType unsigned_of(DType dtype) {
  if (!kSigned.contains(dtype)) return dtype;
  return static_cast<DType>(static_cast<int>(DType::kUInt8) + std::countr_zero(width_of(dtype)));
}

constexpr auto kIntegralLoops =
    join(kFrom<uint8_t, uint8_t, uint16_t, uint32_t, uint64_t>,
         kFrom<uint16_t, uint8_t, uint16_t, uint32_t, uint64_t>,
         kFrom<uint32_t, uint8_t, uint16_t, uint32_t, uint64_t>,
         kFrom<uint64_t, uint8_t, uint16_t, uint32_t, uint64_t>,
         kFrom<int8_t, uint16_t, uint32_t, uint64_t>, kFrom<int16_t, uint32_t, uint64_t>,
         kFrom<int32_t, uint64_t>, kFrom<bool, uint8_t>, table<IsNonZero, UnsignedIntegers>);

// From each of the 8 integer dtypes to the 7 others and to bool, and from bool to the 2 of one
// byte. They share those loops: only a widening depends on a sign, and only on its source's.
constexpr auto kIntegralHops = [] {
  std::array<MapKernel, 8 * (7 + 1) + 2> hops{};
  auto next = hops.begin();
  for (const DType from : kEveryDType) {
    for (const DType to : kEveryDType) {
      const DType source = width_of(to) > width_of(from) ? from : unsigned_of(from);
      for (const MapKernel& loop : kIntegralLoops) {
        if (from == to || loop.compute != source || loop.result != unsigned_of(to)) continue;
        *next++ = relabelled(loop, from, to);
      }
    }
  }
  return hops;
}();

constexpr auto kHops =
    join(kIntegralHops, kFrom<bool, float>,
         kBothWays<float, int8_t, uint8_t, int16_t, uint16_t, int32_t, uint32_t>,
         kBothWays<float, Float16, BFloat16, double>, kBothWays<double, int32_t, uint32_t>,
         kBothWaysScalar<float, int64_t, uint64_t>, kBothWaysScalar<double, int64_t, uint64_t>,
         table<IsNonZero, Floats, Complexes>, table<RealPart, Complexes>,
         table<WithZeroImaginary, Floats>,
         std::array{
             relabelled(kernel_of<WithZeroImaginary, uint16_t>, DType::kFloat16, DType::kComplex32),
             relabelled(kHop<uint32_t, uint16_t>, DType::kComplex32, DType::kFloat16),
             complex_hop<kHop<Float16, float>>(),
             complex_hop<kHop<float, Float16>>(),
             complex_hop<kHop<float, double>>(),
             complex_hop<kHop<double, float>>(),
         });

// Rounding to odd: drops the bits of `kDropped`, and sets the next one if any of them was set. A
// later rounding to at least two bits fewer then gives what rounding the original would.
template <uint64_t kDropped, class V>
V round_to_odd(V bits) {
  return (bits | ((bits & kDropped) + kDropped)) & ~kDropped;
}

// float64 to float32 on the way to something narrower, keeping `kDigits` significant bits.
template <int kDigits>
struct NarrowToOdd {
  template <class V>
  static V shorten(V x) {
    return simd::reinterpret<double>(
        round_to_odd<(uint64_t{1} << (53 - kDigits)) - 1>(simd::to_bits(x)));
  }

  float operator()(double x) const { return static_cast<float>(shorten(x)); }

  static void vectors(size_t n, const Source* in, std::byte* out) noexcept {
    Cursor pair(*in, 2 * simd::kVectorBytes);
    OPLANE_KEEP_ROLLED
    for (; n != 0; n -= Vec<float>::kLanes, out += simd::kVectorBytes, pair.advance()) {
      narrow(shorten(load_as<double, double>(pair.data(), 0)),
             shorten(load_as<double, double>(pair.data(), 1)))
          .store(out);
    }
  }
};

template <int kDigits>
constexpr MapKernel kNarrowToOdd = {DType::kFloat64,
                                    DType::kFloat32,
                                    1,
                                    false,
                                    NarrowToOdd<kDigits>::vectors,
                                    scalar_loop<NarrowToOdd<kDigits>, float, double>};

// Few enough bits that float32 holds them exactly even among bfloat16's subnormals.
constexpr MapKernel kTowardsHalf = kNarrowToOdd<16>;
constexpr MapKernel kTowardsSmallInteger[] = {kNarrowToOdd<24>};

// A 64-bit integer to float64 on the way to bfloat16.
struct WidenToOdd {
  template <std::integral T>
  double operator()(T x) const {
    const auto nearest = static_cast<double>(x);
    if (simd::abs(nearest) < 0x1p53) return nearest;
    return static_cast<double>(static_cast<T>(round_to_odd<0x7FF>(simd::to_bits(x))));
  }
};

constexpr MapKernel kNarrowingsForHalf[] = {kTowardsHalf, complex_hop<kTowardsHalf>()};

// Where to go first when no hop leads straight to `to`. It is reached without harmful rounding.
DType stopover(DType from, DType to) {
  if (kComplexes.contains(from)) {
    return kComplexes.contains(to) || to == DType::kBool ? DType::kComplex64 : real_of(from);
  }
  if (kComplexes.contains(to)) return real_of(to);
  if (from == DType::kBool) return kIntegers.contains(to) ? DType::kUInt8 : DType::kFloat32;
  // Any integer that float32 would round is infinite in float16, but not in bfloat16.
  if (to == DType::kBFloat16 && width_of(from) == 4) return DType::kFloat64;
  if (to == DType::kFloat64 && kIntegers.contains(from)) return DType::kInt32;
  return DType::kFloat32;
}

}  // namespace

// Between the pairs of dtypes that need no stopover. Builder::cast takes any pair.
extern constinit const Primitive kCast = {"cast", kHops, "a cast"};
// First hops that round to odd, so that the whole route rounds only once.
extern constinit const Primitive kNarrowForHalf = {"narrowForHalf", kNarrowingsForHalf};
extern constinit const Primitive kNarrowForInteger = {"narrowForInteger", kTowardsSmallInteger};
extern constinit const Primitive kWidenForBFloat16 = {"widenForBFloat16",
                                                      table<WidenToOdd, int64_t, uint64_t>};

Hop cast_towards(DType from, DType to) {
  const auto hop = [&](const Primitive& primitive, DType result) {
    return Hop{&primitive, primitive.find(from, result)};
  };
  if (const Hop direct = hop(kCast, to); direct.kernel != nullptr) return direct;
  if (from == DType::kFloat64 && !kComplexes.contains(to)) {
    return hop(kHalves.contains(to) ? kNarrowForHalf : kNarrowForInteger, DType::kFloat32);
  }
  if (from == DType::kComplex128 && to == DType::kComplex32) {
    return hop(kNarrowForHalf, DType::kComplex64);
  }
  if (kIntegers.contains(from) && width_of(from) == 8 && to == DType::kBFloat16) {
    return hop(kWidenForBFloat16, DType::kFloat64);
  }
  return cast_towards(from, stopover(from, to));
}

OPLANE_COLD void cast_element(const void* element, DType from, DType to, void* result) {
  alignas(kMaxWidth) std::array<std::byte, kBatch * kMaxWidth> batch{};
  std::memcpy(batch.data(), element, width_of(from));
  while (from != to) {
    const MapKernel& hop = *cast_towards(from, to).kernel;
    alignas(kMaxWidth) const auto before = batch;
    const Source source = Source::run(before.data());
    hop.ai_cpu(kBatch, &source, batch.data());
    from = hop.result;
  }
  std::memcpy(result, batch.data(), width_of(to));
}

}  // namespace oplane::kernels
