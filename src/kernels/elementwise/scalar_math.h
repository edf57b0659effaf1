// One shared copy of each real function, for AI CPU kernels and slow paths. Use these rather than
// the C library's, whose tables would add some 10 KB to the download.
#pragma once

namespace oplane::kernels::scalar {

double exp(double x) noexcept;
double exp2(double x) noexcept;
double expm1(double x) noexcept;
double log(double x) noexcept;
double log1p(double x) noexcept;
double log2(double x) noexcept;
double log10(double x) noexcept;
double pow(double x, double y) noexcept;

double sinh(double x) noexcept;
double cosh(double x) noexcept;
double tanh(double x) noexcept;
double asinh(double x) noexcept;
double acosh(double x) noexcept;
double atanh(double x) noexcept;

double sigmoid(double x) noexcept;
double silu(double x) noexcept;
double logaddexp(double a, double b) noexcept;

// factor exp(x + nudge), even where exp(x) alone is out of range. `nudge` is tiny.
double scaled_exp(double factor, double x, double nudge = 0) noexcept;
// log(x 2^exponent), likewise.
double scaled_log(double x, int exponent) noexcept;

}  // namespace oplane::kernels::scalar
