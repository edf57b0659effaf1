// The greatest and the least element, with or without its index. NaN beats every number.
#include <functional>

#include "kernels/reduce/block_loops.h"

namespace oplane::kernels {
namespace {

// `x`, but all ones, which is a NaN, where `witness` is NaN.
template <class V>
V poisoned(V x, V witness) {
  if constexpr (!simd::Float<V>) {
    return x;
  } else if constexpr (simd::Vector<V>) {
    return x | V::from_raw(simd::isnan(witness).raw);
  } else {
    return simd::isnan(witness) ? std::bit_cast<V>(~Position<V>{0}) : x;
  }
}

// `a` unless `b` beats it.
template <bool kIsGreatest, class V>
V better(V a, V b) {
  return poisoned(kIsGreatest ? simd::max(a, b) : simd::min(a, b), b);
}

template <bool kIsGreatest, class T>
struct Extreme {
  using Input = T;
  using Lane = T;
  static constexpr size_t kFields = 1;
  static constexpr size_t kLeafRows = kExactLeaf;

  template <class V>
  static std::array<V, 1> lift(const std::byte* element, Position<V> /*position*/) {
    return {simd::load<V>(element)};
  }

  template <class V>
  static std::array<V, 1> merge(std::array<V, 1> a, std::array<V, 1> b) {
    return {better<kIsGreatest>(a[0], b[0])};
  }

  template <class V>
  static constexpr auto emit = emit_states<sizeof(T)>;
};

// For a row whose sum is not NaN, so that it has none. Adding takes fewer instructions than
// testing.
template <bool kIsGreatest>
[[gnu::flatten]] bool extreme_of_numbers(const std::byte* row, size_t length, const States& state) {
  using V = Vec<float>;
  constexpr size_t kVectors = 8;
  static_assert(kVectors * V::kLanes <= kLongRow);
  const auto pick = [](V a, V b) { return kIsGreatest ? simd::max(a, b) : simd::min(a, b); };
  V best = V::load(row);
  V total{};
  const auto take = [&](const std::byte* block) {
    const auto vector = [&](size_t i) { return V::load(block + i * sizeof(V)); };
    best = pick(best, tree_of_rows<kVectors>(kVectors, vector, pick));
    total += tree_of_rows<kVectors>(kVectors, vector, std::plus<>{});
  };
  // The last block overlaps the one before it.
  const std::byte* const last = row + length * sizeof(float) - kVectors * sizeof(V);
  OPLANE_KEEP_ROLLED
  for (; row < last; row += kVectors * sizeof(V)) take(row);
  take(last);
  simd::store(state.data, fold_lanes(best, pick));
  return !simd::any(simd::isnan(total));
}

template <class Bits>
void emit_indexed(size_t n, const States& states, const Outcome& outcome) noexcept {
  if (outcome.values != nullptr) emit_states<sizeof(Bits)>(n, states, outcome);
  const std::byte* const positions = states.data + states.plane_bytes;
  int64_t* const indices = outcome.indices;
  const auto position = [&](size_t i) {
    return static_cast<uint32_t>(simd::load<Bits>(positions + i * sizeof(Bits)));
  };
  if (std::has_single_bit(outcome.positions_per_index)) {
    const int shift = std::countr_zero(outcome.positions_per_index);
    OPLANE_KEEP_ROLLED
    for (size_t i = 0; i < n; ++i) indices[i] = position(i) >> shift;
    return;
  }
  // A position is below 2^32, so with half added no rounding here can cross an integer.
  const double scale = 1.0 / static_cast<double>(outcome.positions_per_index);
  OPLANE_KEEP_ROLLED
  for (size_t i = 0; i < n; ++i) indices[i] = static_cast<int64_t>((position(i) + 0.5) * scale);
}

// The fields are the value's bits, which are the same for every NaN, and its position.
template <bool kIsGreatest, class T>
struct IndexedExtreme {
  using Input = T;
  using Lane = Position<T>;
  static constexpr size_t kFields = 2;
  static constexpr size_t kLeafRows = kExactLeaf;

  template <class V>
  using State = std::array<V, kFields>;

  template <class V>
  static V better_bits(V a, V b) {
    return simd::to_bits(better<kIsGreatest>(simd::reinterpret<T>(a), simd::reinterpret<T>(b)));
  }

  template <class V>
  static State<V> lift(const std::byte* element, Position<V> position) {
    const auto x = simd::load<simd::WithLanes<V, T>>(element);
    return {simd::to_bits(poisoned(x, x)), position};
  }

  // Positions only grow, so the larger one is that of the last change.
  template <class V>
  static State<V> step(State<V> state, const std::byte* element, Position<V> position) {
    const V best = better_bits(state[0], simd::load<V>(element));
    if constexpr (sizeof(V) == 4 * sizeof(T)) {
      return {best, simd::max(state[1], simd::keep_if(best != state[0], position))};
    } else {
      return {best, simd::select(best == state[0], state[1], position)};
    }
  }

  template <class V>
  static State<V> merge(State<V> a, State<V> b) {
    const auto b_is_first = b[1] < a[1];
    const V first = simd::select(b_is_first, b[0], a[0]);
    const V best = better_bits(first, simd::select(b_is_first, a[0], b[0]));
    return {best, simd::select((best == first) == b_is_first, b[1], a[1])};
  }

  template <class V>
  static constexpr auto emit = emit_indexed<Lane>;
};

// Any non-zero byte is true, so bytes order as truths do.
constexpr ReduceKernel of_bools(ReduceKernel of_bytes) {
  of_bytes.input = DType::kBool;
  return of_bytes;
}

template <bool kIsGreatest>
constexpr ReduceKernel kExtremes[] = {
    of_bools(reduction<Extreme<kIsGreatest, uint8_t>>()),
    reduction<Extreme<kIsGreatest, uint8_t>>(),
    reduction<Extreme<kIsGreatest, int32_t>>(),
    scalar_reduction<Extreme<kIsGreatest, int64_t>>(),
    scalar_reduction<Extreme<kIsGreatest, uint64_t>>(),
    reduction_with_shortcut<Extreme<kIsGreatest, float>, extreme_of_numbers<kIsGreatest>>(),
    reduction<Extreme<kIsGreatest, double>>(),
};

template <bool kIsGreatest>
constexpr ReduceKernel kIndexedExtremes[] = {
    reduction<IndexedExtreme<kIsGreatest, int32_t>>(),
    scalar_reduction<IndexedExtreme<kIsGreatest, int64_t>>(),
    scalar_reduction<IndexedExtreme<kIsGreatest, uint64_t>>(),
    reduction<IndexedExtreme<kIsGreatest, float>>(),
    reduction<IndexedExtreme<kIsGreatest, double>>(),
};

}  // namespace

constinit const ReduceKernels kGreatest = kExtremes<true>;
constinit const ReduceKernels kLeast = kExtremes<false>;
constinit const ReduceKernels kIndexedGreatest = kIndexedExtremes<true>;
constinit const ReduceKernels kIndexedLeast = kIndexedExtremes<false>;

}  // namespace oplane::kernels
