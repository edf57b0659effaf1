#include "kernels/elementwise/scalar_math.h"

#include "simd/math/hyperbolic.h"
#include "simd/math/logistic.h"
#include "simd/math/pow.h"

namespace oplane::kernels::scalar {
namespace {

[[gnu::noinline]] simd::ReducedLog<double> reduce_log(double x) { return simd::reduce_log(x); }

[[gnu::noinline]] double finish_area(simd::ReducedArea<double> area) {
  return simd::finish_area(area);
}

}  // namespace

double exp(double x) noexcept { return simd::exp(x); }
double exp2(double x) noexcept { return finish_exp(simd::reduce_exp2(x)); }
double expm1(double x) noexcept { return finish_expm1(simd::reduce_expm1(x)); }
double log(double x) noexcept { return scaled_log(x, 0); }
double log1p(double x) noexcept { return finish_log(simd::reduce_log1p(x)); }
double log2(double x) noexcept { return finish_log2(reduce_log(x)); }
double log10(double x) noexcept { return finish_log10(reduce_log(x)); }
double pow(double x, double y) noexcept { return finish_pow(simd::reduce_pow(x, y)); }

double sinh(double x) noexcept { return finish_sinh(simd::reduce_hyperbolic(x)); }
double cosh(double x) noexcept { return finish_cosh(simd::reduce_hyperbolic(x)); }
double tanh(double x) noexcept { return finish_tanh(simd::reduce_tanh(x)); }
double asinh(double x) noexcept { return finish_area(simd::reduce_asinh(x)); }
double acosh(double x) noexcept { return finish_area(simd::reduce_acosh(x)); }
double atanh(double x) noexcept { return finish_atanh(simd::reduce_atanh(x)); }

double sigmoid(double x) noexcept { return finish_sigmoid(simd::reduce_logistic(x)); }
double silu(double x) noexcept { return finish_silu(simd::reduce_logistic(x)); }
double logaddexp(double a, double b) noexcept {
  return finish_logaddexp(simd::reduce_logaddexp(a, b));
}

double scaled_exp(double factor, double x, double nudge) noexcept {
  // About as far as a PowerOfTwo reaches.
  constexpr double kLimit = 1400;
  if (simd::abs(x) > kLimit) return factor * (x > 0 ? HUGE_VAL : 0);
  const auto [r, scale] = simd::reduce_bounded_exp(x);
  return scale.times(factor + factor * simd::expm1_near_zero(r + nudge));
}

[[gnu::noinline]] double scaled_log(double x, int exponent) noexcept {
  auto reduced = reduce_log(x);
  reduced.minus_k -= exponent;
  return finish_log(reduced);
}

}  // namespace oplane::kernels::scalar
