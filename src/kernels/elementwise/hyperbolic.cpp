// The hyperbolic functions and their inverses.
#include "simd/math/hyperbolic.h"

#include "kernels/elementwise/complex_math.h"
#include "kernels/elementwise/in_double.h"

namespace oplane::kernels {
namespace {

struct Sinh : InDouble<scalar::sinh, scalar::sinh> {
  static auto begin(simd::Float auto x) { return simd::reduce_hyperbolic(x); }
  static auto finish(const auto& reduced) { return simd::finish_sinh(reduced); }
};

struct Cosh : InDouble<scalar::cosh, scalar::cosh> {
  static auto begin(simd::Float auto x) { return simd::reduce_hyperbolic(x); }
  static auto finish(const auto& reduced) { return simd::finish_cosh(reduced); }
};

struct Tanh : InDouble<scalar::tanh, scalar::tanh> {
  static auto begin(simd::Float auto x) { return simd::reduce_tanh(x); }
  static auto finish(const auto& reduced) { return simd::finish_tanh(reduced); }
};

struct Asinh : InDouble<scalar::asinh, scalar::asinh> {
  static auto begin(simd::Float auto x) { return simd::reduce_asinh(x); }
  static auto finish(const auto& reduced) { return simd::finish_area(reduced); }
};

struct Acosh : InDouble<scalar::acosh, scalar::acosh> {
  static auto begin(simd::Float auto x) { return simd::reduce_acosh(x); }
  static auto finish(const auto& reduced) { return simd::finish_area(reduced); }
};

struct Atanh : InDouble<scalar::atanh, scalar::atanh> {
  static auto begin(simd::Float auto x) { return simd::reduce_atanh(x); }
  static auto finish(const auto& reduced) { return simd::finish_atanh(reduced); }
};

}  // namespace

extern constinit const Primitive kSinh = {"sinh", table<Sinh, Floats, Complexes>};
extern constinit const Primitive kCosh = {"cosh", table<Cosh, Floats, Complexes>};
extern constinit const Primitive kTanh = {"tanh", table<Tanh, Floats, Complexes>};
extern constinit const Primitive kAsinh = {"asinh", table<Asinh, Floats, Complexes>};
extern constinit const Primitive kAcosh = {"acosh", table<Acosh, Floats, Complexes>};
extern constinit const Primitive kAtanh = {"atanh", table<Atanh, Floats, Complexes>};

}  // namespace oplane::kernels
