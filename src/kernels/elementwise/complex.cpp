#include "kernels/map.h"

namespace oplane::kernels {
namespace {

struct Interleave {
  template <class V>
  Complex<V> operator()(V re, V im) const {
    return {re, im};
  }
};

struct Conj {
  static constexpr size_t kUnroll = 2;
  template <class V>
  Complex<V> operator()(Complex<V> z) const {
    return {z.re, -z.im};
  }
};

constexpr MapKernel kInterleaveHalves = {DType::kFloat16,
                                         DType::kComplex32,
                                         2,
                                         false,
                                         kernel_of<Interleave, uint16_t>.ai_core,
                                         kernel_of<Interleave, uint16_t>.ai_cpu};
constexpr auto kInterleave = join(std::array{kInterleaveHalves}, table<Interleave, Floats>);

}  // namespace

// Interleaves its inputs. It computes nothing, so float16 has a kernel of its own.
extern constinit const Primitive kComplex = {"complex", kInterleave};
extern constinit const Primitive kConj = {"conj", table<Conj, Complexes>};

}  // namespace oplane::kernels
