#include "kernels/map.h"

namespace oplane::kernels {
namespace {

using Words = Vec<int32_t>;

double joined(int32_t low, int32_t high) { return std::bit_cast<double>(std::array{low, high}); }
Vec<double> joined(Words low, Words high) { return simd::reinterpret<double>(zip_low(low, high)); }

struct Ramp {
  static constexpr size_t kUnroll = 1;

  template <simd::Integer V>
  auto operator()(V i, V start_low, V start_high, V step_low, V step_high) const {
    const auto start = joined(start_low, start_high);
    const auto step = joined(step_low, step_high);
    if constexpr (simd::Vector<V>) {
      return narrow(start + to_double(i) * step,
                    start + to_double(simd::shuffle<2, 3, 2, 3>(i, i)) * step);
    } else {
      return static_cast<float>(start + i * step);
    }
  }
};

}  // namespace

// (i, start, step): start + i * step in float64, rounded to float32. A map's inputs share a dtype,
// here int32, so `start` and `step` each come as two scalars: the low and the high word.
extern constinit const Primitive kRamp = {"ramp", table<Ramp, int32_t>};

}  // namespace oplane::kernels
