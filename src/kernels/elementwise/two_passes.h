#pragma once

#include "kernels/map.h"

namespace oplane::kernels {

// Completes a formula whose `begin` and `finish` also take float64 scalars. The AI CPU kernels of
// both precisions share one copy of them.
template <class Halves>
struct TwoPasses : Halves {
  template <std::floating_point T, std::same_as<T>... Rest>
    requires requires(T first, Rest... rest) { Halves::begin(double{first}, double{rest}...); }
  T operator()(T first, Rest... rest) const {
    return static_cast<T>(in_double(double{first}, double{rest}...));
  }

  [[gnu::noinline]] static double in_double(std::same_as<double> auto... x) {
    return Halves::finish(Halves::begin(x...));
  }
};

}  // namespace oplane::kernels
