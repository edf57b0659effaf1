// Functions that are sums or recurrences of as many terms as their argument needs.
#include <numbers>

#include "kernels/elementwise/scalar_math.h"
#include "kernels/map.h"
#include "simd/math/exact.h"
#include "simd/math/polynomial.h"

namespace oplane::kernels {
namespace {

// For x > 0. Every term of psi(x) - psi(root) has the sign of x - root, so nothing cancels.
double digamma_of_positive(double x) {
  constexpr double kRoot = 0x1.762d86356be3fp0;
  constexpr double kRootRest = 0x1.b86a722197829p-54;
  // B(2k) / 2k, from the last.
  constexpr std::array kTail = {1.0 / 12,  -691.0 / 32760, 1.0 / 132, -1.0 / 240,
                                1.0 / 252, -1.0 / 120,     1.0 / 12,  0.0};
  constexpr int kSteps = 10;
  if (x > 0x1p60) return scalar::log(x);
  const double distance = (x - kRoot) - kRootRest;
  const double a = 1 / (x + kSteps);
  constexpr double kB = 1 / (kRoot + kSteps);
  // The tail at the root, and its slope from there.
  double tail = 0;
  double slope = 0;
  OPLANE_KEEP_ROLLED
  for (const double coefficient : kTail) {
    slope = slope * a * a + tail;
    tail = tail * kB * kB + coefficient;
  }
  double sum = a * kB * (0.5 + slope * (a + kB));
  OPLANE_KEEP_ROLLED
  for (int k = kSteps - 1; k > 0; --k) sum += 1 / ((x + k) * (kRoot + k));
  return (distance * sum + scalar::log1p(distance * kB)) + distance / kRoot / x;
}

struct DigammaOfPositive {
  double operator()(double x) const { return digamma_of_positive(x); }
};

struct BesselI0 {
  static constexpr size_t kUnroll = 1;
  // Up to here, the first terms of the power series are enough for float32.
  static constexpr float kNear = 12;

  double operator()(double x) const { return within(std::abs(x), 0x1p-56); }

  [[gnu::noinline]] float operator()(float x) const {
    return static_cast<float>(std::abs(x) > kNear ? within(std::abs(x), 0x1p-27)
                                                  : near_zero<double>(x));
  }

  Vec<float> operator()(Vec<float> x) const {
    const Vec<float> near =
        simd::narrow(near_zero(simd::widen_low(x)), near_zero(simd::widen_high(x)));
    if (!simd::any(simd::abs(x) > kNear)) return near;
    return Vec<float>::from_raw(
        std::array{(*this)(x[0]), (*this)(x[1]), (*this)(x[2]), (*this)(x[3])});
  }

  template <class V>
  static V near_zero(V x) {
    constexpr auto kSeries = [] {
      std::array<double, 20> terms = {1};
      for (size_t k = 1; k < terms.size(); ++k)
        terms[k] = terms[k - 1] / static_cast<double>(4 * k * k);
      return terms;
    }();
    return simd::polynomial_in_pairs(x * x, kSeries);
  }

  [[gnu::noinline]] static double within(double x, double tolerance) {
    // From here on, the terms of the asymptotic series pass below any tolerance before they grow.
    const bool is_large = x > 20;
    if (x > 1000) return simd::Limits<double>::infinity();
    double term = 1;
    double sum = 1;
    double lost = 0;
    // (x / 2)^k in two parts, since its roundings would otherwise pile up in the largest terms.
    double power = 1;
    double rest = 0;
    double factorial = 1;
    OPLANE_KEEP_ROLLED
    for (double k = 1; term > tolerance * sum; ++k) {
      if (is_large) {
        term *= (k - 0.5) * (k - 0.5) / (2 * k * x);
      } else {
        const auto [product, error] = simd::exact_product(power, x / 2);
        power = product;
        rest = rest * (x / 2) + error;
        factorial *= k;
        const double root = (power + rest) / factorial;
        term = root * root;
      }
      const double next = sum + term;
      lost += (sum - next) + term;
      sum = next;
    }
    sum += lost;
    return is_large ? scalar::scaled_exp(sum / std::sqrt(2 * std::numbers::pi * x), x) : sum;
  }
};

// Stein's algorithm.
struct Gcd {
  template <std::unsigned_integral T>
  T operator()(T a, T b) const {
    if (a == 0 || b == 0) return a | b;
    const int twos = std::countr_zero(a | b);
    a >>= std::countr_zero(a);
    OPLANE_KEEP_ROLLED
    do {
      b >>= std::countr_zero(b);
      const T least = std::min(a, b);
      b = std::max(a, b) - least;
      a = least;
    } while (b != 0);
    return a << twos;
  }
};

}  // namespace

extern constinit const Primitive kDigammaOfPositive = {"digammaOfPositive",
                                                       table<DigammaOfPositive, double>};
extern constinit const Primitive kI0 = {"i0", table<BesselI0, Floats>};
extern constinit const Primitive kGcd = {"gcd", table<Gcd, uint32_t, uint64_t>};

}  // namespace oplane::kernels
