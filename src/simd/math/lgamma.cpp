#include "simd/math/lgamma.h"

#include "simd/convert.h"
#include "simd/math/exact.h"
#include "simd/math/sincos.h"

namespace oplane::simd {
namespace {

using Doubles = Vec<double>;

// P in 1 / gamma(1 + f) = 1 + f P(f), for |f| <= 1/2. From scripts/fit_polynomials.py.
constexpr Exact<double> kReciprocalGamma[] = {{0.5772156649015329, -4.942915152430644e-18},
                                              {-0.6558780715202539, 2.137185197068536e-17},
                                              {-0.04200263503409524, 1.492030628564186e-18},
                                              {0.16653861138229148, 1.0189144546842163e-17},
                                              {-0.04219773455554433, -3.3579992680543646e-18},
                                              {-0.009621971527876973, -5.300031369139079e-19},
                                              {0.0072189432466631, -3.600653876736859e-19},
                                              {-0.0011651675918590652, 5.659948125640917e-20},
                                              {-0.00021524167411495098, 2.3766474821487702e-21},
                                              {0.0001280502823881162, -9.359248733322996e-21},
                                              {-2.013485478078824e-05, 9.307355740360469e-24},
                                              {-1.2504934821426706e-06, -2.324220223866598e-23},
                                              {1.1330272319816964e-06, -1.0011548981630233e-22},
                                              {-2.0563384169776076e-07, -9.050053177071055e-24},
                                              {6.116095104477096e-09, -2.2776018358863418e-25},
                                              {5.002007644469913e-09, -2.1646159107103103e-25},
                                              {-1.1812745704524735e-09, -6.627207250936153e-26},
                                              {1.0434267116359254e-10, 5.9019998706544206e-27},
                                              {7.782263250364422e-12, -1.6537701731442681e-28},
                                              {-3.6968055883487186e-12, -2.746323686790834e-28},
                                              {5.100377303199282e-13, 4.3907323120284845e-29},
                                              {-2.0583372788294037e-14, -4.21749882009565e-31},
                                              {-5.349796096617638e-15, 3.23866416971513e-31},
                                              {1.2270468971706538e-15, -2.4008749816793196e-32},
                                              {-1.1580576733890092e-16, 3.2508857096383146e-33},
                                              {8.133699330555492e-19, -1.2291710586239622e-35}};

// a x + b, to twice the precision of float64. The error is carried beside the rounded result and
// never added to it, so that a step waits only for one product and one sum.
[[gnu::always_inline]] inline Exact<Doubles> multiply_add(Exact<Doubles> a, Doubles x,
                                                          Exact<double> b) {
  const auto product = exact_product(a.rounded, x);
  const auto sum = exact_sum(product.rounded, Doubles::splat(b.rounded));
  return {sum.rounded, a.error * x + (sum.error + product.error + Doubles::splat(b.error))};
}

// Calls `multiply` with x, x + 1, ... up to `last`, and with 1 for a lane that has reached it.
template <class V>
[[gnu::always_inline]] inline void for_each_factor(V x, V last, const auto& multiply) {
  const V one = V::splat(1);
  for (; any(x <= last); x += one) multiply(select(x <= last, x, one));
}

// For x < 0: gamma(x) gamma(-x) = -pi / (x sin(pi x)). The terms cancel near the zeros.
double by_reflection(double x) {
  const double sine = sin_of_folded(std::numbers::pi * (x - nearest(x)));
  return -log(abs(x * sine) * std::numbers::inv_pi) - lgamma(-x);
}

// Poles and -inf.
bool is_singular(double x) { return x <= 0 && x == nearest(x); }

}  // namespace

// 1 / gamma(x) = x (x + 1) ... f / gamma(1 + f), and every factor is exact.
[[gnu::noinline]] Exact<Doubles> reciprocal_gamma(Doubles x) noexcept {
  const Doubles f = x - nearest(x);
  Exact<Doubles> reciprocal{};
#pragma GCC unroll 1
  for (size_t i = std::size(kReciprocalGamma); i-- != 0;) {
    reciprocal = multiply_add(reciprocal, f, kReciprocalGamma[i]);
  }
  reciprocal = multiply_add(reciprocal, f, {1, 0});
  for_each_factor(x, f, [&](Doubles factor) {
    const auto product = exact_product(reciprocal.rounded, factor);
    reciprocal = {product.rounded, reciprocal.error * factor + product.error};
  });
  return exact_ordered_sum(reciprocal.rounded, reciprocal.error);
}

Exact<Vec<float>> reciprocal_gamma(Vec<float> x) noexcept {
  const Vec<float> f = x - nearest(x);
  Doubles low = Doubles::splat(1);
  Doubles high = low;
  for_each_factor(x, f, [&](Vec<float> factor) {
    low *= widen_low(factor);
    high *= widen_high(factor);
  });
  // Plain float64 has twice the digits here, and needs fewer terms.
  const Doubles low_f = widen_low(f);
  const Doubles high_f = widen_high(f);
  Doubles low_tail{};
  Doubles high_tail{};
#pragma GCC unroll 1
  for (size_t i = 20; i != 0; i -= 2) {
    const auto first = Doubles::splat(kReciprocalGamma[i - 2].rounded);
    const auto second = Doubles::splat(kReciprocalGamma[i - 1].rounded);
    low_tail = low_tail * (low_f * low_f) + (second * low_f + first);
    high_tail = high_tail * (high_f * high_f) + (second * high_f + first);
  }
  low += low * low_f * low_tail;
  high += high * high_f * high_tail;
  const Vec<float> rounded = narrow(low, high);
  return {rounded, narrow(low - widen_low(rounded), high - widen_high(rounded))};
}

[[gnu::noinline]] double lgamma(double x) noexcept {
  if (is_singular(x)) return Limits<double>::infinity();
  if (!(x < 0)) return lgamma_of_positive(x);
  if (x <= kLowestRecurrence<double>) return by_reflection(x);
  const auto [rounded, error] = reciprocal_gamma(Doubles::splat(x));
  return lgamma_from_reciprocal<double>({rounded[0], error[0]});
}

float lgamma(float x) noexcept {
  return static_cast<float>(x < 0 && !is_singular(x) ? by_reflection(x) : lgamma(double{x}));
}

}  // namespace oplane::simd
