#include "kernels/map.h"

namespace oplane::kernels {
namespace {

double joined(int32_t low, int32_t high) { return std::bit_cast<double>(std::array{low, high}); }

struct Ramp {
  float operator()(int32_t i, int32_t start_low, int32_t start_high, int32_t step_low,
                   int32_t step_high) const {
    return static_cast<float>(joined(start_low, start_high) + i * joined(step_low, step_high));
  }
};

// Reads the scalars once, which a loop made from the formula would do for each vector.
[[gnu::flatten]] void ramp_of_vectors(size_t n, const Source* in, std::byte* out) noexcept {
  const auto word = [&](size_t input) { return simd::load<int32_t>(in[input].data); };
  const auto start = Vec<double>::splat(joined(word(1), word(2)));
  const auto step = Vec<double>::splat(joined(word(3), word(4)));
  Cursor positions(in[0], kBatch * sizeof(int32_t));
  OPLANE_KEEP_ROLLED
  for (; n != 0; n -= kBatch, out += kBatch * sizeof(float), positions.advance()) {
    unrolled<kBatch / Vec<float>::kLanes>([&](size_t vector) {
      const size_t at = vector * simd::kVectorBytes;
      const auto pair = [&](size_t offset) {
        return start + to_double(Vec<int32_t>::load_low<8>(positions.data() + offset)) * step;
      };
      narrow(pair(at), pair(at + 8)).store(out + at);
    });
  }
}

struct Affine {
  template <simd::Real V>
  V operator()(V x, V factor, V offset) const {
    return simd::wrapping_add(simd::wrapping_mul(x, factor), offset);
  }
};

constexpr std::array kRampRows = {[] {
  MapKernel kernel = kernel_of<Ramp, int32_t>;
  kernel.ai_core = ramp_of_vectors;
  return kernel;
}()};

}  // namespace

// (i, start, step): start + i * step in float64, rounded to float32. A map's inputs share a dtype,
// here int32, so `start` and `step` each come as two scalars: the low and the high word.
extern constinit const Primitive kRamp = {"ramp", kRampRows};
// x * factor + offset, in the dtypes that ranges are computed in. Every module has ranges, and this
// spares a small one all the kernels of `mul` and `add`.
extern constinit const Primitive kAffine = {"affine", table<Affine, int32_t, int64_t, double>,
                                            "a b mul c add"};

}  // namespace oplane::kernels
