// References from the C library, under the names of the primitives that they judge.
#pragma once

#include <cmath>
#include <numbers>
#include <string_view>

namespace oplane::test {

struct LibraryFunction {
  std::string_view name;
  double (*in_double)(double);
  long double (*in_long_double)(long double);
  // It magnifies the C library's error, which must then be far below a float64's ULP.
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

inline constexpr LibraryFunction kLibraryFunctions[] = {
    {"log1p", ::log1p, ::log1pl},
    {"sin", ::sin, ::sinl},
    {"cos", ::cos, ::cosl},
    {"tan", ::tan, ::tanl},
    {"asin", ::asin, ::asinl},
    {"acos", ::acos, ::acosl},
    {"atan", ::atan, ::atanl},
    {"erf", ::erf, ::erfl},
    {"erfc", ::erfc, ::erfcl},
    {"lgamma", ::lgamma, ::lgammal, true},
    {"gelu", gelu<double>, gelu<long double>, true},
    {"geluTanh", gelu_tanh<double>, gelu_tanh<long double>, true},
    {"exp", ::exp, ::expl},
    {"exp2", ::exp2, ::exp2l},
    {"expm1", ::expm1, ::expm1l},
    {"log", ::log, ::logl},
    {"log2", ::log2, ::log2l},
    {"log10", ::log10, ::log10l},
    {"sinh", ::sinh, ::sinhl},
    {"cosh", ::cosh, ::coshl},
    {"tanh", ::tanh, ::tanhl},
    {"asinh", ::asinh, ::asinhl},
    {"acosh", acosh<double>, acosh<long double>},
    {"atanh", ::atanh, ::atanhl},
    {"sigmoid", sigmoid<double>, sigmoid<long double>},
    {"silu", silu<double>, silu<long double>, true},
};

// Null if there is none.
inline const LibraryFunction* find_in_library(std::string_view name) {
  for (const LibraryFunction& function : kLibraryFunctions) {
    if (function.name == name) return &function;
  }
  return nullptr;
}

}  // namespace oplane::test
