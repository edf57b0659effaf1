#include "kernels/softmax.h"

#include <algorithm>
#include <array>

#include "kernels/elementwise/scalar_math.h"
#include "kernels/unroll.h"
#include "simd/math/exp.h"
#include "simd/shuffle.h"

namespace oplane::kernels {
namespace {

template <class T>
class Softmax {
  using V = simd::Vec<T>;
  using Scale = simd::PowerOfTwo<V>;

  static constexpr size_t kVectorsPerPass = 32;
  // The exponentials are 2^kBoost times too large. None is then subnormal, so one multiplication
  // scales it, and the division by their sum takes the factor out again.
  static constexpr int kBoost = simd::Limits<T>::max_exponent / 2;
  static constexpr double kUnboost = sizeof(T) == 4 ? 0x1p-64 : 0x1p-512;

  static constexpr T kLowest = -simd::Limits<T>::infinity();

 public:
  // A row's greatest element is sought while the row before it is exponentiated, so that waiting
  // for memory overlaps with arithmetic.
  static void each_row(size_t rows, size_t n, const std::byte* in, bool takes_log,
                       std::byte* out) noexcept {
    const size_t bytes = n * sizeof(T);
    V greatest = V::splat(kLowest);
    for (size_t at = 0; at + sizeof(V) <= bytes; at += sizeof(V)) {
      greatest = simd::max(greatest, V::load(in + at));
    }
    OPLANE_KEEP_ROLLED
    for (; rows != 0; --rows, in += bytes, out += bytes) {
      row(n, in, rows > 1 ? in + bytes : in, greatest, takes_log, out);
    }
  }

 private:
  // `greatest` covers the whole vectors of this row, and afterwards those of `next`. It may pass
  // over a NaN, which spoils the sum anyway.
  static void row(size_t n, const std::byte* in, const std::byte* next, V& greatest, bool takes_log,
                  std::byte* out) {
    const size_t vectors = n / V::kLanes;
    const size_t body = vectors * sizeof(V);
    const size_t rest = n % V::kLanes;
    std::array<T, V::kLanes> last;
    auto* const tail = reinterpret_cast<std::byte*>(last.data());
    last.fill(kLowest);
    OPLANE_KEEP_ROLLED
    for (size_t i = 0; i < rest; ++i) last[i] = simd::load<T>(in + body + i * sizeof(T));
    const T shift =
        fold_lanes(simd::max(greatest, V::load(tail)), [](V a, V b) { return simd::max(a, b); });

    double sum =
        rest != 0 ? exponentiate(1, tail, shift, takes_log ? nullptr : tail, tail, greatest) : 0;
    sum += exponentiate(vectors, in, shift, takes_log ? nullptr : out, next, greatest);

    const auto finish = [&](const std::byte* from, auto formula) {
#pragma GCC unroll 4
      for (size_t at = 0; at != body; at += sizeof(V)) formula(V::load(from + at)).store(out + at);
      if (rest == 0) return;
      formula(V::load(tail)).store(tail);
      OPLANE_KEEP_ROLLED
      for (size_t i = 0; i < rest; ++i) simd::store(out + body + i * sizeof(T), last[i]);
    };
    if (takes_log) {
      const V log_sum = V::splat(static_cast<T>(scalar::log(sum * kUnboost)));
      finish(in, [&](V x) { return (x - V::splat(shift)) - log_sum; });
    } else {
      const V factor = V::splat(static_cast<T>(1 / sum));
      finish(out, [&](V x) { return x * factor; });
    }
  }

  // Returns the sum of the exponentials, and stores them unless `out` is null. Leaves the greatest
  // of as many vectors from `next` in `found`.
  [[gnu::noinline, gnu::flatten]] static double exponentiate(size_t vectors, const std::byte* in,
                                                             T shift, std::byte* out,
                                                             const std::byte* next, V& found) {
    V greatest = V::splat(kLowest);
    std::array<simd::ReducedExp<V>, kVectorsPerPass> reduced;
    std::array<V, kVectorsPerPass> discarded;
    double sum = 0;
    double lost = 0;
    OPLANE_KEEP_ROLLED
    while (vectors != 0) {
      const std::span pass(reduced.data(), std::min(vectors, kVectorsPerPass));
      vectors -= pass.size();
#pragma GCC unroll 2
      for (auto& each : pass) {
        each = reduce_bounded_exp(simd::max(V::load(in) - V::splat(shift), -simd::kExpLimit<T>));
        greatest = simd::max(greatest, V::load(next));
        in += sizeof(V);
        next += sizeof(V);
      }
      std::byte* to = out != nullptr ? out : reinterpret_cast<std::byte*>(discarded.data());
      V total = V::splat(0);
#pragma GCC unroll 2
      for (const auto& each : pass) {
        const auto exponent = to_bits(each.scale.shifted) - (Scale::kBias - kBoost);
        const V power = simd::reinterpret<T>(exponent << Scale::kFractionBits);
        const V value = (1 + expm1_near_zero(each.r)) * power;
        value.store(to);
        total += value;
        to += sizeof(V);
      }
      if (out != nullptr) out = to;

      // Kahan's summation keeps a long row as accurate as a short one.
      const double term = fold_lanes(total, [](V a, V b) { return a + b; }) - lost;
      const double larger = sum + term;
      lost = (larger - sum) - term;
      sum = larger;
    }
    found = greatest;
    return sum;
  }
};

}  // namespace

SoftmaxFunction softmax(DType dtype) {
  return dtype == DType::kFloat32 ? Softmax<float>::each_row : Softmax<double>::each_row;
}

}  // namespace oplane::kernels
