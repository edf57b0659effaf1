// The scalar forms of a formula whose `begin` and `finish` also take float64 scalars.
#pragma once

#include "kernels/map.h"

namespace oplane::kernels {

// One copy serves the AI CPU kernels of both precisions.
template <class Halves, std::same_as<double>... Inputs>
[[gnu::noinline]] double both_passes(Inputs... x) noexcept {
  return Halves::finish(Halves::begin(x...));
}

template <class Halves>
struct TwoPasses : Halves {
  template <std::floating_point T, std::same_as<T>... Rest>
    requires requires(T first, Rest... rest) { Halves::begin(double{first}, double{rest}...); }
  T operator()(T first, Rest... rest) const {
    return static_cast<T>(both_passes<Halves>(double{first}, double{rest}...));
  }
};

}  // namespace oplane::kernels
