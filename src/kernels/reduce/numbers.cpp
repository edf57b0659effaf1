// Reductions that leave NaN out, and give NaN where nothing else is left.
#include "kernels/reduce/block_loops.h"
#include "kernels/reduce/operations.h"
#include "kernels/reduce/single_moments.h"

namespace oplane::kernels {
namespace {

// `a` unless `b` beats it, which a NaN never does.
template <bool kIsGreatest, class V>
V unless_beaten(V a, V b) {
  return kIsGreatest ? simd::max(a, b) : simd::min(a, b);
}

template <bool kIsGreatest>
struct PickingNumbers {
  template <class V>
  static V apply(V a, V b) {
    return simd::select(simd::isnan(a), b, unless_beaten<kIsGreatest>(a, b));
  }
};

template <bool kIsGreatest, class T>
using ExtremeNumber = Accumulate<PickingNumbers<kIsGreatest>, T>;

// Starting from an infinity needs no test for NaN, and serves if some element beats it.
template <bool kIsGreatest>
[[gnu::flatten]] bool beat_infinity(const std::byte* row, size_t length, const States& state) {
  using V = Vec<float>;
  constexpr size_t kVectors = 8;
  static_assert(kVectors * V::kLanes <= kLongRow);
  constexpr float kWorst = (kIsGreatest ? -1 : 1) * simd::Limits<float>::infinity();
  std::array<V, kVectors> best;
  best.fill(V(kWorst));
  const auto take = [&](const std::byte* block) {
    unrolled<kVectors>([&](size_t i) {
      best[i] = unless_beaten<kIsGreatest>(best[i], V::load(block + i * sizeof(V)));
    });
  };
  // The last block overlaps the one before it.
  const std::byte* const last = row + length * sizeof(float) - kVectors * sizeof(V);
  OPLANE_KEEP_ROLLED
  for (; row < last; row += kVectors * sizeof(V)) take(row);
  take(last);
  const auto pick = [](V a, V b) { return unless_beaten<kIsGreatest>(a, b); };
  const float found =
      fold_lanes(tree_of_rows<kVectors>(kVectors, [&](size_t i) { return best[i]; }, pick), pick);
  simd::store(state.data, found);
  return found != kWorst;
}

template <class V>
auto is_number(V x) {
  return x == x;  // NOLINT(misc-redundant-expression)
}

// Writes `result(state)` for each state, whose lanes are doubles.
template <class Fold>
void emit_results(size_t n, const States& states, const Outcome& outcome) noexcept {
  OPLANE_KEEP_ROLLED
  for (size_t i = 0; i < n; ++i) {
    simd::store(outcome.values + i * sizeof(double),
                Fold::result(FoldLoops<Fold, double>::load(states, i)));
  }
}

// In float64, no sum of float32 overflows or loses a digit that counts.
struct MeanOfNumbers {
  using Input = float;
  using Lane = double;
  enum Field : uint8_t { kTotal, kCount };
  static constexpr size_t kFields = 2;
  static constexpr size_t kLeafRows = kExactLeaf;

  template <class V>
  using State = std::array<V, kFields>;

  template <class V>
  static State<V> lift(const std::byte* element, Position<V> /*position*/) {
    const V x = load_into<V, float>(element);
    return {simd::keep_if(is_number(x), x), simd::keep_if(is_number(x), V(1))};
  }

  template <class V>
  static State<V> merge(State<V> a, State<V> b) {
    return {a[kTotal] + b[kTotal], a[kCount] + b[kCount]};
  }

  static double result(State<double> s) { return (s[kTotal] + 0.0) / s[kCount]; }

  template <class V>
  static constexpr auto emit = emit_results<MeanOfNumbers>;
};

// The centre is the first number.
struct MomentsOfNumbers : SingleMoments {
  template <class V>
  static State<V> lift(const std::byte* element, Position<V> position) {
    return step<V>({}, element, position);
  }

  template <class V>
  static State<V> step(State<V> a, const std::byte* element, Position<V> /*position*/) {
    const V x = load_into<V, float>(element);
    const V centre = simd::select(a[kCount] == 0, simd::keep_if(is_number(x), x), a[kCentre]);
    const V deviation = simd::keep_if(is_number(x), x - centre);
    return {a[kSquares] + deviation * deviation, a[kDeviations] + deviation,
            a[kCount] + simd::keep_if(is_number(x), V(1)), centre};
  }

  static double result(State<double> s) {
    const double share = 1 / s[kCount];
    return simd::max((s[kSquares] - s[kDeviations] * s[kDeviations] * share) * share, 0.0);
  }

  template <class V>
  static constexpr auto emit = emit_results<MomentsOfNumbers>;
};

template <bool kIsGreatest>
constexpr ReduceKernel kExtremeNumbers[] = {
    reduction_with_shortcut<ExtremeNumber<kIsGreatest, float>, beat_infinity<kIsGreatest>>(),
    reduction<ExtremeNumber<kIsGreatest, double>>(),
};
constexpr ReduceKernel kMeans[] = {reduction<MeanOfNumbers, double>()};
constexpr ReduceKernel kVariances[] = {reduction<MomentsOfNumbers, double>()};

}  // namespace

constinit const ReduceKernels kGreatestNumber = kExtremeNumbers<true>;
constinit const ReduceKernels kLeastNumber = kExtremeNumbers<false>;
constinit const ReduceKernels kMeanOfNumbers = kMeans;
constinit const ReduceKernels kVarianceOfNumbers = kVariances;

}  // namespace oplane::kernels
