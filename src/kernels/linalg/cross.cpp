#include "kernels/linalg/cross.h"

#include <cstring>

#include "kernels/unroll.h"
#include "simd/functions.h"
#include "simd/shuffle.h"

namespace oplane::kernels {
namespace {

// The fourth lane belongs to the next triple, whose own result overwrites it.
template <class V>
void cross(size_t count, const std::byte* x, const std::byte* y, std::byte* out) {
  constexpr size_t kTripleBytes = 12;
  const auto turned = [](V v) { return simd::shuffle<1, 2, 0, 3>(v, v); };
  const auto product = [&](V a, V b) {
    return turned(
        simd::wrapping_sub(simd::wrapping_mul(a, turned(b)), simd::wrapping_mul(turned(a), b)));
  };
  const size_t last = (count - 1) * kTripleBytes;
  OPLANE_KEEP_ROLLED
  for (size_t at = 0; at != last; at += kTripleBytes)
    product(V::load(x + at), V::load(y + at)).store(out + at);
  V a{};
  V b{};
  std::memcpy(static_cast<void*>(&a), x + last, kTripleBytes);
  std::memcpy(static_cast<void*>(&b), y + last, kTripleBytes);
  const V result = product(a, b);
  std::memcpy(out + last, &result, kTripleBytes);
}

}  // namespace

void cross_triples(DType dtype, size_t count, const void* x, const void* y, void* out) noexcept {
  const auto loop = dtype == DType::kFloat32 ? cross<simd::Vec<float>> : cross<simd::Vec<int32_t>>;
  loop(count, static_cast<const std::byte*>(x), static_cast<const std::byte*>(y),
       static_cast<std::byte*>(out));
}

}  // namespace oplane::kernels
