// Sums, products, means and variances.
#include "kernels/reduce/loops.h"
#include "kernels/reduce/operations.h"
#include "simd/widening_load.h"

namespace oplane::kernels {
namespace {

// Elements of type T in the lanes of V, which may be wider.
template <class V, class T>
V load_into(const std::byte* element) {
  if constexpr (simd::Scalar<V>) {
    return simd::load<T>(element);
  } else if constexpr (sizeof(T) < sizeof(simd::LaneOf<V>)) {
    return simd::load_widened<T>(element);
  } else {
    return V::load(element);
  }
}

template <class Operation, class T, class Total = T>
struct Accumulate {
  using Input = T;
  using Lane = Total;
  static constexpr size_t kFields = 1;
  static constexpr size_t kLeafRows = std::integral<T> ? kExactLeaf : kRoundedLeaf;

  template <class V>
  static std::array<V, 1> lift(const std::byte* element, Position<V> /*position*/) {
    return {load_into<V, T>(element)};
  }

  template <class V>
  static std::array<V, 1> merge(std::array<V, 1> a, std::array<V, 1> b) {
    return {Operation::apply(a[0], b[0])};
  }

  template <class V>
  static constexpr auto emit = emit_states<sizeof(Total)>;
};

// No count reaches 2^32, so the lanes need not widen as those of a sum do.
struct CountNonzero : Accumulate<Adding, uint32_t> {
  using Input = int32_t;

  template <class V>
  static std::array<V, 1> lift(const std::byte* element, Position<V> /*position*/) {
    return {simd::min(simd::load<V>(element), 1)};
  }
};

template <class T>
void emit_complex(size_t n, const States& states, const Outcome& outcome) noexcept {
  const auto divisor = static_cast<T>(outcome.divisor);
  OPLANE_KEEP_ROLLED
  for (size_t i = 0; i < 2 * n; ++i) {
    const std::byte* part = states.data + i % 2 * states.plane_bytes + i / 2 * sizeof(T);
    simd::store(outcome.values + i * sizeof(T), simd::load<T>(part) / divisor + T{0});
  }
}

template <class Operation, class T>
struct AccumulateComplex {
  using Input = Complex<T>;
  using Lane = T;
  static constexpr size_t kFields = 2;
  static constexpr size_t kLeafRows = kRoundedLeaf;

  template <class V>
  static std::array<V, 2> lift(const std::byte* element, Position<V> /*position*/) {
    if constexpr (simd::Scalar<V>) {
      const Complex<V> z = Element<Input>::load(element);
      return {z.re, z.im};
    } else {
      const Complex<V> z = Element<Input>::load_vector(element);
      return {z.re, z.im};
    }
  }

  template <class V>
  static std::array<V, 2> merge(std::array<V, 2> a, std::array<V, 2> b) {
    const Complex<V> z = Operation::apply(Complex<V>{a[0], a[1]}, Complex<V>{b[0], b[1]});
    return {z.re, z.im};
  }

  template <class V>
  static constexpr auto emit = emit_complex<T>;
};

// Adding zero makes a sum of negative zeros +0, as if it had started from 0.
template <class V>
[[gnu::noinline]] void emit_quotients(size_t n, const States& states,
                                      const Outcome& outcome) noexcept {
  using T = simd::LaneOf<V>;
  constexpr size_t kLanes = simd::Vector<V> ? Vec<T>::kLanes : 1;
  const V divisor(static_cast<T>(outcome.divisor));
  const bool divides = outcome.divisor != 1;
  const std::byte* from = states.data;
  std::byte* to = outcome.values;
  OPLANE_KEEP_ROLLED
  for (; n >= kLanes; n -= kLanes) {
    V total = simd::load<V>(from);
    if (divides) [[unlikely]]
      total = total / divisor;
    simd::store(to, total + T{0});
    from += sizeof(V);
    to += sizeof(V);
  }
  if constexpr (simd::Vector<V>) {
    const auto done = static_cast<size_t>(from - states.data);
    emit_quotients<T>(n, states.advanced(done), {to, nullptr, outcome.divisor, 1});
  }
}

template <class T>
constexpr ReduceKernel float_sum() {
  ReduceKernel kernel = reduction<Accumulate<Adding, T>>();
  kernel.ai_core.emit = emit_quotients<Vec<T>>;
  kernel.ai_cpu.emit = emit_quotients<T>;
  return kernel;
}

// Sums the deviations from a nearby centre and their squares, so that little cancels however far
// the data lie from zero. The centre starts at the first element; each merge moves it to the mean.
template <class T>
struct Moments {
  using Input = T;
  using Lane = double;
  enum Field : uint8_t { kCount, kCentre, kDeviations, kSquares };
  static constexpr size_t kFields = 4;
  static constexpr size_t kLeafRows = 32;

  template <class V>
  using State = std::array<V, kFields>;

  template <class V>
  static State<V> lift(const std::byte* element, Position<V> /*position*/) {
    const V x = load_into<V, T>(element);
    const V zero_if_finite = x * 0.0;
    return {V(1.0), x, zero_if_finite, zero_if_finite * zero_if_finite};
  }

  template <class V>
  static State<V> step(State<V> s, const std::byte* element, Position<V> /*position*/) {
    const V deviation = load_into<V, T>(element) - s[kCentre];
    return {s[kCount] + 1.0, s[kCentre], s[kDeviations] + deviation,
            s[kSquares] + deviation * deviation};
  }

  template <class V>
  static State<V> recentred(State<V> s, V centre) {
    const V shift = s[kCentre] - centre;
    const V deviations = s[kDeviations] + s[kCount] * shift;
    return {s[kCount], centre, deviations, s[kSquares] + shift * (s[kDeviations] + deviations)};
  }

  template <class V>
  static State<V> merge(State<V> a, State<V> b) {
    const V count = a[kCount] + b[kCount];
    const V centre = a[kCentre] + (a[kDeviations] + recentred(b, a[kCentre])[kDeviations]) / count;
    a = recentred(a, centre);
    b = recentred(b, centre);
    return {count, centre, a[kDeviations] + b[kDeviations], a[kSquares] + b[kSquares]};
  }

  template <class V>
  [[gnu::noinline]] static void emit(size_t n, const States& from, const Outcome& to) noexcept {
    // NOLINTNEXTLINE(bugprone-sizeof-expression): V may be a scalar.
    constexpr size_t kLanes = sizeof(V) / sizeof(double);
    const States states = from;
    std::byte* const values = to.values;
    const V divisor(to.divisor);
    size_t i = 0;
    OPLANE_KEEP_ROLLED
    for (; n - i >= kLanes; i += kLanes) {
      const State<V> s = FoldLoops<Moments, V>::load(states, i);
      const V spread = s[kSquares] - s[kDeviations] * (s[kDeviations] / s[kCount]);
      simd::store(values + i * sizeof(double), simd::max(spread, 0.0) / divisor);
    }
    if constexpr (simd::Vector<V>) {
      const size_t done = i * sizeof(double);
      emit<double>(n - i, states.advanced(done), {values + done, nullptr, to.divisor, 1});
    }
  }
};

constexpr ReduceKernel kSums[] = {
    reduction<Accumulate<Adding, int32_t, int64_t>, int64_t>(),
    reduction<Accumulate<Adding, int64_t>>(),
    float_sum<float>(),
    float_sum<double>(),
    reduction<AccumulateComplex<Adding, float>>(),
    scalar_reduction<AccumulateComplex<Adding, double>>(),
};

constexpr ReduceKernel kProducts[] = {
    reduction<Accumulate<Multiplying, int32_t, int64_t>, int64_t>(),
    scalar_reduction<Accumulate<Multiplying, int64_t>>(),
    reduction<Accumulate<Multiplying, float>>(),
    reduction<Accumulate<Multiplying, double>>(),
    scalar_reduction<AccumulateComplex<Multiplying, float>>(),
    scalar_reduction<AccumulateComplex<Multiplying, double>>(),
};

constexpr ReduceKernel kCounts[] = {reduction<CountNonzero, uint32_t>()};

constexpr ReduceKernel kVariances[] = {
    reduction<Moments<float>, double>(),
    reduction<Moments<double>>(),
};

}  // namespace

constinit const ReduceKernels kSum = kSums;
constinit const ReduceKernels kProduct = kProducts;
constinit const ReduceKernels kNonzeroCount = kCounts;
constinit const ReduceKernels kVariance = kVariances;

}  // namespace oplane::kernels
