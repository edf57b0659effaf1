#include "kernels/nn/attention.h"

#include "kernels/linalg/units.h"
#include "kernels/unroll.h"
#include "simd/math/exp.h"

namespace oplane::kernels {
namespace {

// The coefficients of 2^f, for |f| <= 1/2.
template <class T>
constexpr auto kExp2 = [] {
  std::array<T, simd::kExpTail<T>.size() + 2> coefficients{};
  double power = 1;
  for (size_t i = 0; i < coefficients.size(); ++i, power *= std::numbers::ln2) {
    coefficients[i] = static_cast<T>(i < 2 ? power : power * simd::kExpTail<T>[i - 2]);
  }
  return coefficients;
}();

// exp(x) as 2^fraction * power, for x <= 0 or NaN, with 0 for subnormals. It is cheaper than exp,
// since a small weight needs only to be accurate beside the greatest, which is 1.
template <class V>
struct Weight {
  using T = simd::LaneOf<V>;

  static Weight of(V x) {
    using Power = simd::PowerOfTwo<V>;
    // Adding this rounds to an integer, and leaves it in the low bits with the bias.
    constexpr T kShift = Power::kShift - Power::kBias;
    const V exponent = simd::max(x * std::numbers::log2e_v<T>, -Power::kBias);
    const V shifted = exponent + kShift;
    return {exponent - (shifted - kShift),
            simd::reinterpret<T>(simd::to_bits(shifted) << Power::kFractionBits)};
  }
  V value() const { return simd::polynomial_in_pairs(fraction, kExp2<T>) * power; }

  V fraction;
  V power;
};

template <class T>
void begin(const Attended& state) noexcept {
  // A finite start, so that -infinity less the greatest is never NaN.
  std::fill_n(reinterpret_cast<T*>(state.greatest), state.queries, simd::Limits<T>::lowest());
  std::memset(state.total_weight, 0, state.queries * sizeof(T));
  std::memset(state.sums, 0, state.features * state.queries * sizeof(T));
}

// Of the `kUnits` units of each row that start at byte `at`.
template <class T, class Unit, size_t kUnits>
[[gnu::noinline, gnu::flatten]] void weigh_columns(const Attended& state, size_t keys,
                                                   std::byte* scores, size_t at) {
  using Lanes = typename Unit::Lanes;
  const size_t pitch = state.queries * sizeof(T);
  std::byte* const end = scores + at + keys * pitch;
  std::array<Lanes, kUnits> greatest;
  unrolled<kUnits>(
      [&](size_t i) { greatest[i] = Unit::load(state.greatest + at + i * Unit::kBytes); });
  OPLANE_KEEP_ROLLED
  for (const std::byte* row = scores + at; row != end; row += pitch) {
    unrolled<kUnits>([&](size_t i) {
      greatest[i] = simd::max(greatest[i], Unit::load(row + i * Unit::kBytes));
    });
  }

  OPLANE_KEEP_ROLLED
  for (size_t i = 0; i < kUnits; ++i, at += Unit::kBytes) {
    const Lanes shift = greatest[i];
    // Two short loops overlap better than one long chain of instructions does.
    std::array<Weight<Lanes>, kMostKeys> room;
    const std::span weights(room.data(), keys);
    std::byte* row = scores + at;
    OPLANE_KEEP_ROLLED
    for (auto& weight : weights) {
      weight = Weight<Lanes>::of(Unit::load(row) - shift);
      row += pitch;
    }
    row = scores + at;
    Lanes total{};
    OPLANE_KEEP_ROLLED
    for (const auto& weight : weights) {
      const Lanes value = weight.value();
      Unit::store(row, value);
      total += value;
      row += pitch;
    }
    const Lanes factor = Weight<Lanes>::of(Unit::load(state.greatest + at) - shift).value();
    Unit::store(state.greatest + at, shift);
    Unit::store(state.total_weight + at, Unit::load(state.total_weight + at) * factor + total);
    OPLANE_KEEP_ROLLED
    for (std::byte *sum = state.sums + at, *last = sum + state.features * pitch; sum != last;
         sum += pitch) {
      Unit::store(sum, Unit::load(sum) * factor);
    }
  }
}

template <class T, class Unit>
void weigh(const Attended& state, size_t keys, std::byte* scores) noexcept {
  constexpr size_t kUnits = Unit::kLanes == 1 ? 1 : 4;
  const size_t bytes = state.queries * sizeof(T);
  size_t at = 0;
  for (; at + kUnits * Unit::kBytes <= bytes; at += kUnits * Unit::kBytes) {
    weigh_columns<T, Unit, kUnits>(state, keys, scores, at);
  }
  for (; at < bytes; at += sizeof(T)) weigh_columns<T, One<T>, 1>(state, keys, scores, at);
}

template <class T>
void finish(const Attended& state) noexcept {
  T* const sums = reinterpret_cast<T*>(state.sums);
  const size_t queries = state.queries;
  const size_t end = state.features * queries;
  OPLANE_KEEP_ROLLED
  for (size_t query = 0; query < queries; ++query) {
    // The greatest score has a weight of 1, unless it is -infinity.
    const T factor = 1 / simd::max(reinterpret_cast<const T*>(state.total_weight)[query], 1);
    OPLANE_KEEP_ROLLED
    for (size_t i = query; i < end; i += queries) sums[i] *= factor;
  }
}

template <class T>
AttentionKernel kernel_for(Engine engine) {
  return {begin<T>, engine == Engine::kAiCore ? weigh<T, Many<T>> : weigh<T, One<T>>, finish<T>};
}

}  // namespace

AttentionKernel attention(DType dtype, Engine engine) {
  return dtype == DType::kFloat32 ? kernel_for<float>(engine) : kernel_for<double>(engine);
}

}  // namespace oplane::kernels
