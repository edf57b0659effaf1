// The inexact functions of one real argument. A line here puts a function in the accuracy tests
// and in ulp_sweep.
#pragma once

#include <cmath>
#include <cstdlib>
#include <numbers>

#include "kernels/primitives.h"

namespace oplane::test {

struct RealFunction {
  const char* name;
  const Primitive* kernels;
  double max_ulp;  // For float32 and float64. Half types are always held to 1.
  double (*in_double)(double);
  long double (*in_long_double)(long double);
  // Its reference magnifies the C library's error, which must then be far below a float64's ULP.
  bool needs_wide_library = false;
};

// In long double, the rounding of these exponents costs up to a ULP of float64 in the far tail.
template <class T>
T gelu(T x) {
  return std::isinf(x) ? std::fmax(x, -T{0}) : x * (std::erfc(-x / std::numbers::sqrt2_v<T>) / 2);
}

template <class T>
T gelu_tanh(T x) {
  const T w = std::sqrt(8 / std::numbers::pi_v<T>) * x * (1 + T{44715} / 1000000 * x * x);
  return std::isinf(x) ? std::fmax(x, -T{0}) : x / (1 + std::exp(-w));
}

template <class T>
T sigmoid(T x) {
  return x < 0 ? std::exp(x) / (1 + std::exp(x)) : 1 / (1 + std::exp(-x));
}

template <class T>
T silu(T x) {
  return x * sigmoid(x);
}

// musl's gives -infinity for some large negative arguments.
template <class T>
T acosh(T x) {
  return x < 1 ? NAN : std::acosh(x);
}

inline constexpr RealFunction kRealFunctions[] = {
    {"log1p", &kernels::kLog1p, 2, ::log1p, ::log1pl},
    {"sin", &kernels::kSin, 4, ::sin, ::sinl},
    {"cos", &kernels::kCos, 4, ::cos, ::cosl},
    {"tan", &kernels::kTan, 4, ::tan, ::tanl},
    {"asin", &kernels::kAsin, 4, ::asin, ::asinl},
    {"acos", &kernels::kAcos, 4, ::acos, ::acosl},
    {"atan", &kernels::kAtan, 4, ::atan, ::atanl},
    {"erf", &kernels::kErf, 4, ::erf, ::erfl},
    {"erfc", &kernels::kErfc, 4, ::erfc, ::erfcl},
    {"lgamma", &kernels::kLgamma, 4, ::lgamma, ::lgammal, true},
    {"gelu", &kernels::kGelu, 4, gelu<double>, gelu<long double>, true},
    {"gelu_tanh", &kernels::kGeluTanh, 4, gelu_tanh<double>, gelu_tanh<long double>, true},
    {"exp", &kernels::kExp, 2, ::exp, ::expl},
    {"exp2", &kernels::kExp2, 4, ::exp2, ::exp2l},
    {"expm1", &kernels::kExpm1, 4, ::expm1, ::expm1l},
    {"log", &kernels::kLog, 2, ::log, ::logl},
    {"log2", &kernels::kLog2, 4, ::log2, ::log2l},
    {"log10", &kernels::kLog10, 4, ::log10, ::log10l},
    {"sinh", &kernels::kSinh, 4, ::sinh, ::sinhl},
    {"cosh", &kernels::kCosh, 4, ::cosh, ::coshl},
    {"tanh", &kernels::kTanh, 4, ::tanh, ::tanhl},
    {"asinh", &kernels::kAsinh, 4, ::asinh, ::asinhl},
    {"acosh", &kernels::kAcosh, 4, acosh<double>, acosh<long double>},
    {"atanh", &kernels::kAtanh, 4, ::atanh, ::atanhl},
    {"sigmoid", &kernels::kSigmoid, 4, sigmoid<double>, sigmoid<long double>},
    {"silu", &kernels::kSilu, 4, silu<double>, silu<long double>, true},
};

inline const MapKernel& kernel_for(const Primitive& primitive, DType compute) {
  for (const MapKernel& kernel : primitive.kernels) {
    if (kernel.compute == compute) return kernel;
  }
  std::abort();
}

}  // namespace oplane::test
