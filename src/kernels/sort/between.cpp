#include "kernels/map.h"
#include "simd/math/exact.h"

namespace oplane::kernels {
namespace {

struct Between {
  static constexpr size_t kUnroll = 1;

  template <simd::Float V>
  V operator()(V below, V above, V weight, V weight_error) const {
    using simd::select;
    // Huge ends are scaled down, so that neither their distance nor its halves overflow.
    const V scale = select(simd::max(-below, above) > 0x1p960, V(0x1p-64), V(1));
    const V from = below * scale;
    const auto distance = simd::exact_sum(above * scale, -from);
    const auto way = simd::exact_product(weight, distance.rounded);
    const V errors = way.error + (weight * distance.error + weight_error * distance.rounded);
    const V between = ((from + way.rounded) + errors) / scale;
    return select(below == above, below,
                  select(simd::isfinite(distance.rounded), between, below + above));
  }
};

}  // namespace

// The point between two ascending ends at a fraction in (0, 1), which is the sum of the last two
// inputs. Unlike kLerp it is accurate where the ends cancel, and beside an infinity it gives that.
extern constinit const Primitive kBetween = {"between", table<Between, double>};

}  // namespace oplane::kernels
