#include "kernels/reduce/scan.h"

#include "kernels/elementwise/scalar_math.h"
#include "kernels/reduce/operations.h"
#include "simd/math/exact.h"
#include "simd/math/scaled.h"

namespace oplane::kernels {
namespace {

// Each kind of running total starts as that of nothing. `take` joins an element to it, and returns
// the result so far.

// For integers, and for sums and short products of float32, to which float64 gives both the digits
// and the range.
template <class Operation, class V>
struct Plain {
  V total = Operation::kIdentity;

  V take(V x) { return total = Operation::apply(total, x); }
};

template <class V>
using PlainSum = Plain<Adding, V>;
template <class V>
using PlainProduct = Plain<Multiplying, V>;

// Keeps what its roundings lose. Once it has overflowed it goes on at a smaller scale, from which
// later elements can bring it back.
template <class V>
struct CompensatedSum {
  V total{};
  V lost{};
  V scale = 1;
  V unscale = 1;

  V take(V x) {
    constexpr double kShrink = 0x1p-64;
    auto next = simd::exact_sum(total, x * scale);
    V result = next.rounded + (lost + next.error);
    if (!simd::all(simd::isfinite(result))) [[unlikely]] {
      const auto shrinks = !simd::isfinite(result) && scale == 1;
      const V factor = simd::select(shrinks, V(kShrink), V(1));
      scale *= factor;
      unscale = simd::select(shrinks, V(1 / kShrink), unscale);
      lost *= factor;
      next = simd::exact_sum(total * factor, x * scale);
      result = next.rounded + simd::keep_if(simd::isfinite(next.rounded), lost + next.error);
    }
    total = next.rounded;
    lost += next.error;
    return result * unscale;
  }
};

template <class Z>
struct CompensatedParts {
  CompensatedSum<double> re;
  CompensatedSum<double> im;

  Z take(Z z) { return {re.take(z.re), im.take(z.im)}; }
};

template <class Z>
struct ScaledProduct {
  simd::Scaled<Z> total = simd::Scaled<Z>::one();

  Z take(Z z) {
    const Z plain = total.value * z;
    if (simd::all(simd::Scaled<Z>::is_in_range(plain) && total.exponent == 0)) [[likely]] {
      return total.value = plain;
    }
    total = total * simd::Scaled<Z>::of(z);
    return total.rounded();
  }
};

// Gives the position of the greatest key so far, the last among equals.
template <class Key>
struct LastGreatest {
  Key greatest = 0;
  uint32_t position = 0;
  uint32_t seen = 0;

  uint32_t take(Key key) {
    position = key >= greatest ? seen : position;
    greatest = std::max(greatest, key);
    ++seen;
    return position;
  }
};

// The sum is relative to a term near the greatest. Each change of that term rounds the sum, so a
// slowly rising line must not change it at every step.
template <class T>
struct LogSumExp {
  T base = -simd::Limits<T>::infinity();
  T others = 0;
  T lost = 0;

  T take(T x) {
    const bool rises = x > base + 0.5;
    const T share = x == base ? 1 : scalar::exp(rises ? base - x : x - base);
    if (rises) {
      *this = {x, (others + lost + 1) * share, 0};
    } else {
      const auto next = simd::exact_sum(others, share);
      others = next.rounded;
      lost += next.error;
    }
    return base + scalar::log1p(others + lost);
  }
};

template <template <class> class Running, class Input, class Total, class Result>
struct Scan {
  [[gnu::noinline, gnu::flatten]] static void scalars(const ScanTile& lines) noexcept {
    const ScanTile tile = lines;
    OPLANE_KEEP_ROLLED
    for (size_t line = 0; line < tile.lines; ++line) {
      auto& kept = reinterpret_cast<Running<Total>*>(tile.totals)[line];
      Running<Total> running = tile.resumes ? kept : Running<Total>{};
      const std::byte* in = tile.in + line * tile.line_stride * sizeof(Input);
      std::byte* out = tile.out + line * tile.line_stride * sizeof(Result);
      OPLANE_KEEP_ROLLED
      for (size_t left = tile.steps; left != 0; --left) {
        simd::store(out, static_cast<Result>(running.take(Element<Input>::load(in))));
        in += tile.step_stride * sizeof(Input);
        out += tile.step_stride * sizeof(Result);
      }
      kept = running;
    }
  }

  [[gnu::flatten]] static void vectors(const ScanTile& lines) noexcept {
    using V = Vec<Total>;
    // A plain step is so short that it pays to take two at once.
    constexpr size_t kVectors = sizeof(Running<V>) == sizeof(V) ? 2 : 1;
    constexpr size_t kLines = kVectors * V::kLanes;
    using Totals = std::array<Running<V>, kVectors>;
    ScanTile tile = lines;
    OPLANE_KEEP_ROLLED
    for (; tile.lines >= kLines; tile.lines -= kLines) {
      auto& kept = *reinterpret_cast<Totals*>(tile.totals);
      Totals running = tile.resumes ? kept : Totals{};
      const std::byte* in = tile.in;
      std::byte* out = tile.out;
      OPLANE_KEEP_ROLLED
      for (size_t left = tile.steps; left != 0; --left) {
        std::array<V, kVectors> results;
        unrolled<kVectors>([&](size_t v) {
          results[v] = running[v].take(load_into<V, Input>(in + v * V::kLanes * sizeof(Input)));
        });
        if constexpr (sizeof(Result) < sizeof(Total)) {
          const Vec<Result> narrowed = narrow(results.front(), results.back());
          std::memcpy(out, &narrowed, kLines * sizeof(Result));
        } else {
          unrolled<kVectors>([&](size_t v) { results[v].store(out + v * sizeof(V)); });
        }
        in += tile.step_stride * sizeof(Input);
        out += tile.step_stride * sizeof(Result);
      }
      kept = running;
      tile.in += kLines * sizeof(Input);
      tile.out += kLines * sizeof(Result);
      tile.totals += sizeof(Totals);
    }
    if (tile.lines != 0) scalars(ScanTile(tile));
  }
};

template <template <class> class Running, class Input, class Result = Input>
constexpr ScanKernel kScalarScan = {Element<Input>::kDType, Element<Result>::kDType,
                                    sizeof(Running<Input>), nullptr,
                                    Scan<Running, Input, Input, Result>::scalars};

template <template <class> class Running, class Input, class Total = Input, class Result = Total>
constexpr ScanKernel kScan = {Element<Input>::kDType, Element<Result>::kDType,
                              sizeof(Running<Total>), Scan<Running, Input, Total, Result>::vectors,
                              Scan<Running, Input, Total, Result>::scalars};

constexpr ScanKernel kSums[] = {
    kScan<PlainSum, int32_t, int64_t>,
    kScan<PlainSum, int64_t>,
    kScan<PlainSum, float, double, float>,
    kScan<CompensatedSum, double>,
    kScalarScan<CompensatedParts, Complex<double>>,
};

constexpr ScanKernel kProducts[] = {
    kScalarScan<PlainProduct, int64_t>,
    kScan<ScaledProduct, float, double, float>,
    kScan<ScaledProduct, double>,
    kScalarScan<ScaledProduct, Complex<double>>,
};

constexpr ScanKernel kPositions[] = {kScalarScan<LastGreatest, uint32_t, int64_t>,
                                     kScalarScan<LastGreatest, uint64_t, int64_t>};

}  // namespace

constinit const ScanKernels kRunningArgmax = kPositions;
constinit const ScanKernel kRunningLogSumExp = kScalarScan<LogSumExp, double>;
constinit const ScanKernels kRunningSum = kSums;
constinit const ScanKernels kRunningProduct = kProducts;
constinit const ScanKernel kShortRunningProduct = kScan<PlainProduct, float, double, float>;

}  // namespace oplane::kernels
