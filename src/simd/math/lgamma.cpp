#include "simd/math/lgamma.h"

#include "simd/math/exact.h"
#include "simd/math/sincos.h"

namespace oplane::simd {
namespace {

using Pair = Exact<double>;

// P in 1 / gamma(1 + f) = 1 + f P(f), for |f| <= 1/2. From scripts/fit_polynomials.py.
constexpr Pair kReciprocalGamma[] = {{0.5772156649015329, -4.942915152430644e-18},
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

// a x + b, to twice the precision of float64.
[[gnu::noinline]] Pair multiply_add(Pair a, double x, Pair b) {
  const Pair product = exact_product(a.rounded, x);
  const Pair sum = exact_sum(product.rounded, b.rounded);
  return exact_sum(sum.rounded, sum.error + (product.error + (a.error * x + b.error)));
}

// For x < 0. Gamma's magnitude passes through 1 twice between most poles, so its logarithm needs
// twice the digits: 1 / gamma(x) = x (x + 1) ... f / gamma(1 + f), and every factor is exact.
double by_recurrence(double x) {
  const double f = x - nearest(x);
  Pair reciprocal{};
  for (size_t i = std::size(kReciprocalGamma); i-- != 0;) {
    reciprocal = multiply_add(reciprocal, f, kReciprocalGamma[i]);
  }
  reciprocal = multiply_add(reciprocal, f, {1, 0});
  for (int i = 0; x + i <= f; ++i) reciprocal = multiply_add(reciprocal, x + i, {});
  return -finish_log(reduce_log(abs(reciprocal.rounded)), reciprocal.error / reciprocal.rounded);
}

// For x < 0: gamma(x) gamma(-x) = -pi / (x sin(pi x)). The terms cancel near the zeros.
double by_reflection(double x) {
  const double sine = sin_of_folded(std::numbers::pi * (x - nearest(x)));
  return -log(abs(x * sine) * std::numbers::inv_pi) - lgamma(-x);
}

// Poles and -inf.
bool is_singular(double x) { return x <= 0 && x == nearest(x); }

}  // namespace

[[gnu::noinline]] double lgamma(double x) noexcept {
  if (is_singular(x)) return Limits<double>::infinity();
  if (x < 0) return x > -64 ? by_recurrence(x) : by_reflection(x);
  return lgamma_of_positive(x);
}

float lgamma(float x) noexcept {
  return static_cast<float>(x < 0 && !is_singular(x) ? by_reflection(x) : lgamma(double{x}));
}

}  // namespace oplane::simd
