#include "kernels/elementwise.h"
#include "kernels/map.h"

namespace oplane::kernels {
namespace {

struct BitwiseOr {
  template <class V>
  V operator()(V a, V b) const {
    return static_cast<V>(a | b);
  }
};

}  // namespace

constinit const MapKernels kBitwiseOr = table<BitwiseOr, bool, Integers>;

}  // namespace oplane::kernels
