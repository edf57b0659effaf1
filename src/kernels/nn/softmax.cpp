#include "kernels/nn/softmax.h"

#include <algorithm>
#include <array>
#include <utility>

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
  // The vectors that are added plainly, before their sum joins a compensated one.
  static constexpr size_t kVectorsPerSum = 4;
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
    V greatest = greatest_of_vectors(n, in);
    OPLANE_KEEP_ROLLED
    for (; rows != 0; --rows, in += bytes, out += bytes) {
      Softmax row(n, in, takes_log, out);
      const T shift = row.greatest_with(greatest);
      const double tail = row.exponentiate_tail(shift);
      row.finish(shift, tail + row.exponentiate_body(shift, rows > 1 ? in + bytes : in, greatest));
    }
  }

  static void piece(LongSoftmax& row, LongSoftmax::Phase phase, size_t n, const std::byte* in,
                    std::byte* out) noexcept {
    Softmax piece(n, in, row.takes_log, out);
    if (phase == LongSoftmax::Phase::kGreatest) {
      row.greatest =
          std::max<double>(row.greatest, piece.greatest_with(greatest_of_vectors(n, in)));
      return;
    }
    const auto shift = static_cast<T>(row.greatest);
    const double tail = piece.exponentiate_tail(shift);
    if (phase == LongSoftmax::Phase::kScale) return piece.finish(shift, row.sum);
    V unused;
    add_compensated(row.sum, row.lost, tail + piece.exponentiate_body(shift, in, unused));
  }

 private:
  // Whole vectors stay where they are. The rest of the elements are a padded tail, which only
  // `finish` writes back.
  Softmax(size_t n, const std::byte* in, bool takes_log, std::byte* out)
      : in_(in), out_(out), vectors_(n / V::kLanes), rest_(n % V::kLanes), takes_log_(takes_log) {
    last_.fill(kLowest);
    OPLANE_KEEP_ROLLED
    for (size_t i = 0; i < rest_; ++i) last_[i] = simd::load<T>(in + body() + i * sizeof(T));
  }

  size_t body() const { return vectors_ * sizeof(V); }
  std::byte* tail() { return reinterpret_cast<std::byte*>(last_.data()); }

  // It may pass over a NaN, which spoils the sum anyway.
  [[gnu::noinline]] static V greatest_of_vectors(size_t n, const std::byte* in) {
    V greatest = V::splat(kLowest);
    for (size_t i = 0; i < n / V::kLanes; ++i) {
      greatest = simd::max(greatest, V::load(in + i * sizeof(V)));
    }
    return greatest;
  }

  T greatest_with(V of_vectors) {
    return fold_lanes(simd::max(of_vectors, V::load(tail())),
                      [](V a, V b) { return simd::max(a, b); });
  }

  double exponentiate_tail(T shift) {
    V unused;
    return rest_ == 0
               ? 0
               : exponentiate(1, tail(), shift, takes_log_ ? nullptr : tail(), tail(), unused);
  }

  double exponentiate_body(T shift, const std::byte* next, V& greatest_of_next) const {
    return exponentiate(vectors_, in_, shift, takes_log_ ? nullptr : out_, next, greatest_of_next);
  }

  [[gnu::noinline, gnu::flatten]] void finish(T shift, double sum) {
    const size_t bytes = body();
    std::byte* const out = out_;
    const auto apply = [&](const std::byte* from, auto formula) {
#pragma GCC unroll 4
      for (size_t at = 0; at != bytes; at += sizeof(V)) formula(V::load(from + at)).store(out + at);
      if (rest_ == 0) return;
      formula(V::load(tail())).store(tail());
      OPLANE_KEEP_ROLLED
      for (size_t i = 0; i < rest_; ++i) simd::store(out + bytes + i * sizeof(T), last_[i]);
    };
    if (takes_log_) {
      const V log_sum = V::splat(static_cast<T>(scalar::log(sum * kUnboost)));
      apply(in_, [&](V x) { return (x - V::splat(shift)) - log_sum; });
    } else {
      const V factor = V::splat(static_cast<T>(1 / sum));
      apply(out, [&](V x) { return x * factor; });
    }
  }

  // Kahan's summation keeps a long row as accurate as a short one.
  template <class Number>
  static void add_compensated(Number& sum, Number& lost, Number value) {
    const Number term = value - lost;
    const Number larger = sum + term;
    lost = (larger - sum) - term;
    sum = larger;
  }

  // Returns the sum of the exponentials, and stores them unless `out` is null. Leaves the greatest
  // of as many vectors from `next` in `found`.
  [[gnu::noinline, gnu::flatten]] static double exponentiate(size_t vectors, const std::byte* in,
                                                             T shift, std::byte* out,
                                                             const std::byte* next, V& found) {
    V greatest = V::splat(kLowest);
    std::array<simd::ReducedExp<V>, kVectorsPerPass> reduced;
    std::array<V, kVectorsPerPass> discarded;
    V sum = V::splat(0);
    V lost = sum;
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
      size_t terms = 0;
#pragma GCC unroll 2
      for (const auto& each : pass) {
        const auto exponent = to_bits(each.scale.shifted) - (Scale::kBias - kBoost);
        const V power = simd::reinterpret<T>(exponent << Scale::kFractionBits);
        const V value = (1 + expm1_near_zero(each.r)) * power;
        value.store(to);
        total += value;
        to += sizeof(V);
        if (++terms % kVectorsPerSum == 0)
          add_compensated(sum, lost, std::exchange(total, V::splat(0)));
      }
      if (out != nullptr) out = to;
      add_compensated(sum, lost, total);
    }
    found = greatest;
    double of_lanes = 0;
    unrolled<V::kLanes>([&](size_t lane) { of_lanes += sum[lane]; });
    return of_lanes;
  }

  const std::byte* in_;
  std::byte* out_;
  size_t vectors_;
  size_t rest_;
  bool takes_log_;
  std::array<T, V::kLanes> last_;
};

}  // namespace

SoftmaxKernel softmax(DType dtype) {
  if (dtype == DType::kFloat32) return {Softmax<float>::each_row, Softmax<float>::piece};
  return {Softmax<double>::each_row, Softmax<double>::piece};
}

}  // namespace oplane::kernels
