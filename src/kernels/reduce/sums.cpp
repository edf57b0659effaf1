// Sums, means and variances.
#include <functional>

#include "kernels/reduce/block_loops.h"
#include "kernels/reduce/operations.h"
#include "kernels/reduce/rescale.h"
#include "kernels/reduce/single_moments.h"
#include "simd/math/exact.h"

namespace oplane::kernels {
namespace {

// The rounding errors are themselves added up plainly, so they too are merged pairwise in the end.
constexpr size_t kCompensatedLeaf = 256;

// No count reaches 2^32, so the lanes need not widen as those of a sum do.
template <class T>
struct CountNonzero : Accumulate<Adding, uint32_t> {
  using Input = T;

  template <class V>
  static std::array<V, 1> lift(const std::byte* element, Position<V> /*position*/) {
    // A float's sign does not count.
    return {simd::min(simd::load<V>(element) << (std::is_floating_point_v<T> ? 1 : 0), 1)};
  }
};

// For states that begin with a total and what its roundings lost, which is NaN beside an infinity.
// Adding zero makes a sum of negative zeros +0, as if it had started from 0.
template <class V>
[[gnu::noinline]] void emit_totals(size_t n, const States& states, const Outcome& to) noexcept {
  using T = simd::LaneOf<V>;
  constexpr size_t kLanes = simd::kLanesOf<V>;
  constexpr size_t kVectors = kLanes == 4 ? 4 : 1;
  Outcome outcome = to;
  States from = states;
  const V divisor(static_cast<T>(outcome.divisor));
  const bool divides = outcome.divisor != 1;
  const auto each = [](const auto& body) { unrolled<kVectors>(body); };
  OPLANE_KEEP_ROLLED
  for (; n >= kVectors * kLanes; n -= kVectors * kLanes) {
    const auto field = [&](size_t plane, size_t v) {
      return simd::load<V>(from.data + plane * from.plane_bytes + v * sizeof(V));
    };
    std::array<V, kVectors> totals;
    V zero_if_finite{};
    each([&](size_t v) {
      totals[v] = field(0, v) + field(1, v);
      zero_if_finite *= totals[v];
    });
    if (simd::any(simd::isnan(zero_if_finite))) [[unlikely]] {
      *outcome.doubts |= kOverflow;
      each([&](size_t v) {
        totals[v] = simd::select(simd::isinf(field(0, v)), field(0, v), totals[v]);
      });
    }
    if (divides) each([&](size_t v) { totals[v] = totals[v] / divisor; });
    if (outcome.takes_root) {
      V least(kLeastSureRoot<T>);
      each([&](size_t v) {
        totals[v] = simd::sqrt(totals[v]);
        least = simd::min(least, totals[v]);
      });
      if (simd::any(least < kLeastSureRoot<T>)) *outcome.doubts |= kUnderflow;
    }
    each([&](size_t v) { simd::store(outcome.values + v * sizeof(V), totals[v] + T{0}); });
    from.data += sizeof totals;
    outcome.values += sizeof totals;
  }
  if constexpr (simd::Vector<V>) {
    if (n != 0) emit_totals<T>(n, States(from), Outcome(outcome));
  }
}

// A block is a tree of three levels, each of which errs by under 1 ULP of the summed magnitudes.
template <class T>
struct Sum {
  using Input = T;
  using Lane = T;
  enum Field : uint8_t { kTotal, kLost };
  static constexpr size_t kFields = 2;
  static constexpr size_t kLeafRows = kCompensatedLeaf;

  template <class V>
  using State = std::array<V, kFields>;

  template <class V>
  static State<V> block(const std::byte* first, size_t stride, size_t count) {
    const auto row = [&](size_t i) { return simd::load<V>(first + i * stride); };
    // Adding -0 changes nothing, so the compiler leaves it out of a merge.
    return {tree_of_rows(count, row, std::plus<>{}), -V{}};
  }

  template <class V>
  static State<V> merge(State<V> a, State<V> b) {
    const auto [total, error] = simd::exact_sum(a[kTotal], b[kTotal]);
    return {total, a[kLost] + b[kLost] + error};
  }

  template <class V>
  static constexpr auto emit = emit_totals<V>;
};

// Rows of complex numbers, whose parts alternate in the lanes.
template <class T>
[[gnu::flatten]] void sum_pairs(const Tile& tile, const States& states) noexcept {
  using V = Vec<T>;
  constexpr size_t kPairBytes = 2 * sizeof(T);
  const size_t vectors = tile.columns * kPairBytes / sizeof(V);
  OPLANE_KEEP_ROLLED
  for (size_t row = 0; row < tile.rows; ++row) {
    const std::byte* const data = tile.data + row * tile.row_bytes;
    std::array<V, 2> total = {-V{}, -V{}};
    if (vectors != 0) total = BlockLoops<Sum<T>, V>::fold_vectors(data, vectors);
    if constexpr (V::kLanes == 4) {
      if (tile.columns % 2 != 0) {
        total = Sum<T>::merge(total,
                              {V::template load_low<kPairBytes>(data + vectors * sizeof(V)), V{}});
      }
      const auto high = [](V x) { return simd::shuffle<2, 3, 2, 3>(x, x); };
      total = Sum<T>::merge(total, {high(total[0]), high(total[1])});
    }
    unrolled<2>([&](size_t field) {
      std::memcpy(states.data + field * states.plane_bytes + row * kPairBytes, &total[field],
                  kPairBytes);
    });
  }
}

// A complex number's parts are summed as two columns.
template <class V>
constexpr ReduceFunctions kPartwise = {
    nullptr,
    [](const Tile& tile, const States& states) noexcept {
      Tile parts = tile;
      parts.columns *= 2;
      BlockLoops<Sum<simd::LaneOf<V>>, V>::across(parts, states);
    },
    [](size_t n, const States& into, const States& from) noexcept {
      FoldLoops<Sum<simd::LaneOf<V>>, V>::merge(2 * n, into, from);
    },
    [](size_t n, const States& states, const Outcome& outcome) noexcept {
      emit_totals<V>(2 * n, states, outcome);
    }};

template <class T>
constexpr ReduceKernel complex_sum() {
  ReduceKernel kernel = block_reduction<Sum<T>>(1);
  kernel.input = kernel.result = complex_of(kernel.input);
  kernel.field_width *= 2;
  kernel.folds_triples = false;
  kernel.ai_core = kPartwise<Vec<T>>;
  kernel.ai_core.along = sum_pairs<T>;
  kernel.ai_cpu = kPartwise<T>;
  return kernel;
}

// The summed squares of the deviations from the mean, merged by the formula of Chan, Golub and
// LeVeque. The mean is a centre and a small offset, so that it has enough digits however far the
// data lie from zero.
struct Moments {
  using Input = double;
  using Lane = double;
  enum Field : uint8_t { kSquares, kLost, kCount, kCentre, kOffset };
  static constexpr size_t kFields = 5;
  static constexpr size_t kLeafRows = kCompensatedLeaf;

  template <class V>
  using State = std::array<V, kFields>;

  template <class V>
  static State<V> block(const std::byte* first, size_t stride, auto count) {
    const V size(static_cast<double>(count));
    const V share(1 / static_cast<double>(count));
    V centre = simd::load<V>(first);
    const auto deviation = [&](size_t i) { return simd::load<V>(first + i * stride) - centre; };
    // The first element may be an outlier, and float64 has no digits to spare for what then
    // cancels.
    centre += fold_rows(count, deviation, std::plus<>{}) * share;
    using Pair = std::array<V, 2>;
    const auto [deviations, squares] = fold_rows(
        count,
        [&](size_t i) {
          const V d = deviation(i);
          return Pair{d, d * d};
        },
        [](Pair a, Pair b) { return Pair{a[0] + b[0], a[1] + b[1]}; });
    const V offset = deviations * share;
    return {simd::max(squares - deviations * offset, V{}), -V{}, size, centre, offset};
  }

  template <class V>
  static State<V> merge(State<V> a, State<V> b) {
    const V count = a[kCount] + b[kCount];
    const V gap = (b[kCentre] - a[kCentre]) + (b[kOffset] - a[kOffset]);
    const V shift = gap * (b[kCount] / count);
    const auto [centre, offset] = simd::exact_sum(a[kCentre], a[kOffset] + shift);
    const auto [added, first_error] = simd::exact_sum(b[kSquares], gap * shift * a[kCount]);
    const auto [squares, error] = simd::exact_sum(a[kSquares], added);
    return {squares, (a[kLost] + b[kLost]) + (first_error + error), count, centre, offset};
  }

  template <class V>
  static constexpr auto emit = emit_totals<V>;
};

struct SingleVariance : SingleMoments {
  // Leaves the total and the correction that emit_totals takes in the first two fields.
  template <class V>
  static void emit(size_t n, const States& states, const Outcome& outcome) noexcept {
    const auto conclude = [&]<class U>(size_t i, U zero) {
      const State<U> s = FoldLoops<SingleVariance, U>::load(states, i);
      const U total = s[kSquares] - s[kDeviations] * s[kDeviations] / s[kCount];
      simd::store(states.data + i * sizeof(double), simd::max(total, zero));
      simd::store(states.data + states.plane_bytes + i * sizeof(double), zero);
    };
    constexpr size_t kLanes = simd::kLanesOf<V>;
    OPLANE_KEEP_ROLLED
    for (size_t i = 0; i + kLanes <= n; i += kLanes) conclude(i, V{});
    if (n % kLanes != 0) conclude(n - 1, 0.0);
    emit_totals<V>(n, states, outcome);
  }
};

// Zero serves as the centre, unless the data lie so far from it that over 20 bits cancel.
[[gnu::flatten]] bool moments_about_zero(const std::byte* row, size_t length, const States& state) {
  using V = Vec<double>;
  constexpr size_t kTurn = kBlockRows * V::kLanes;
  V totals{};
  V of_squares{};
  size_t left = length;
  OPLANE_KEEP_ROLLED
  for (; left >= kTurn; left -= kTurn, row += kTurn * sizeof(float)) {
    const auto pair = [&](size_t i) { return load_into<V, float>(row + i * 2 * sizeof(float)); };
    totals += tree_of_rows(kBlockRows, pair, std::plus<>{});
    of_squares +=
        tree_of_rows(kBlockRows, [&](size_t i) { return pair(i) * pair(i); }, std::plus<>{});
  }
  double total = totals[0] + totals[1];
  double squares = of_squares[0] + of_squares[1];
  OPLANE_KEEP_ROLLED
  for (; left != 0; --left, row += sizeof(float)) {
    const double x = simd::load<float>(row);
    total += x;
    squares += x * x;
  }
  const auto count = static_cast<double>(length);
  FoldLoops<SingleVariance, double>::store(state, 0, {squares, total, count, 0});
  return squares - total * total / count >= 0x1p-20 * squares;
}

// Without widening: a sum that wraps has the low 32 bits, and that of the high halves the rest.
[[gnu::flatten]] bool sum_in_halves(const std::byte* row, size_t length, const States& state) {
  using V = Vec<int32_t>;
  constexpr size_t kTurn = kBlockRows * V::kLanes;
  // The sum of more halves might not fit 32 bits.
  if (length > 1 << 16) return false;
  V wrapped{};
  V of_high_halves{};
  OPLANE_KEEP_ROLLED
  for (; length >= kTurn; length -= kTurn, row += kTurn * sizeof(int32_t)) {
    const auto vector = [&](size_t i) { return V::load(row + i * sizeof(V)); };
    wrapped += tree_of_rows(kBlockRows, vector, std::plus<>{});
    of_high_halves +=
        tree_of_rows(kBlockRows, [&](size_t i) { return vector(i) >> 16; }, std::plus<>{});
  }
  const V of_low_halves = wrapped - (of_high_halves << 16);
  int64_t total = int64_t{fold_lanes(of_high_halves, std::plus<>{})} * (1 << 16) +
                  static_cast<uint32_t>(fold_lanes(of_low_halves, std::plus<>{}));
  OPLANE_KEEP_ROLLED
  for (; length != 0; --length, row += sizeof(int32_t)) total += simd::load<int32_t>(row);
  simd::store(state.data, total);
  return true;
}

constexpr ReduceKernel kSums[] = {
    reduction_with_shortcut<Accumulate<Adding, int32_t, int64_t>, sum_in_halves, int64_t>(),
    reduction<Accumulate<Adding, int64_t>>(),
    block_reduction<Sum<float>>(1),
    block_reduction<Sum<double>>(1),
    complex_sum<float>(),
    complex_sum<double>(),
};

constexpr ReduceKernel kWideSums[] = {reduction<Accumulate<Adding, float, double>, double>()};

constexpr ReduceKernel kCounts[] = {reduction<CountNonzero<int32_t>, uint32_t>(),
                                    reduction<CountNonzero<float>, uint32_t>()};

// No square of a float32 leaves the range of float64.
constexpr ReduceKernel kVariances[] = {
    reduction_with_shortcut<SingleVariance, moments_about_zero, double>(),
    block_reduction<Moments>(2),
};

}  // namespace

constinit const ReduceKernels kSum = kSums;
constinit const ReduceKernels kWideSum = kWideSums;
constinit const ReduceKernels kNonzeroCount = kCounts;
constinit const ReduceKernels kVariance = kVariances;

}  // namespace oplane::kernels
