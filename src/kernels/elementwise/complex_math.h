// Complex functions in double precision, with the branch cuts and special values of C99's Annex G.
#pragma once

#include "kernels/elementwise/scalar_math.h"
#include "simd/complex.h"

namespace oplane::kernels::scalar {

using Complex128 = simd::Complex<double>;

Complex128 exp(Complex128 z) noexcept;
Complex128 exp2(Complex128 z) noexcept;
Complex128 expm1(Complex128 z) noexcept;
Complex128 log(Complex128 z) noexcept;
Complex128 log1p(Complex128 z) noexcept;
Complex128 log2(Complex128 z) noexcept;
Complex128 log10(Complex128 z) noexcept;
Complex128 pow(Complex128 z, Complex128 w) noexcept;

Complex128 sinh(Complex128 z) noexcept;
Complex128 cosh(Complex128 z) noexcept;
Complex128 tanh(Complex128 z) noexcept;
Complex128 asinh(Complex128 z) noexcept;
Complex128 acosh(Complex128 z) noexcept;
Complex128 atanh(Complex128 z) noexcept;

Complex128 sigmoid(Complex128 z) noexcept;
Complex128 silu(Complex128 z) noexcept;
Complex128 logaddexp(Complex128 a, Complex128 b) noexcept;

}  // namespace oplane::kernels::scalar
