// Formulas on bits and on bools. Several operators reduce to these on bool, and share their loops.
#pragma once

#include "simd/vec.h"

namespace oplane::kernels {

struct And {
  template <class V>
  V operator()(V a, V b) const {
    return static_cast<V>(a & b);
  }
};

struct Or {
  template <class V>
  V operator()(V a, V b) const {
    return static_cast<V>(a | b);
  }
};

struct Xor {
  template <class V>
  V operator()(V a, V b) const {
    return static_cast<V>(a ^ b);
  }
};

struct Not {
  template <simd::Boolean V>
  V operator()(V x) const {
    return !x;
  }
  template <simd::Integer V>
  V operator()(V x) const {
    return static_cast<V>(~x);
  }
};

}  // namespace oplane::kernels
