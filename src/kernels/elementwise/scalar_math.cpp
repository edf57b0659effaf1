#include "kernels/elementwise/scalar_math.h"

#include "simd/math/exp.h"
#include "simd/math/log1p.h"

namespace oplane::kernels::scalar {

[[gnu::noinline]] double exp(double x) noexcept { return simd::exp(x); }
[[gnu::noinline]] double log(double x) noexcept { return simd::log(x); }
[[gnu::noinline]] double log1p(double x) noexcept {
  return simd::finish_log(simd::reduce_log1p(x));
}

}  // namespace oplane::kernels::scalar
