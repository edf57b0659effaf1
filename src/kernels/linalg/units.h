#pragma once

#include "kernels/element.h"

namespace oplane::kernels {

// A loop moves either one element or one vector of them at a time.
template <class T>
struct One {
  using Lanes = T;
  static constexpr size_t kLanes = 1;
  static constexpr size_t kBytes = sizeof(T);

  static T load(const std::byte* from) { return Element<T>::load(from); }
  static T spread(const std::byte* from) { return load(from); }
  static void store(std::byte* to, T x) { simd::store(to, x); }
  static T total(T x) { return x; }
};

template <class T>
Vec<T> splat(T x) {
  return Vec<T>::splat(x);
}

template <class T>
Complex<Vec<T>> splat(Complex<T> z) {
  return {splat(z.re), splat(z.im)};
}

template <class T>
T sum_lanes(Vec<T> x) {
  return fold_lanes(x, [](Vec<T> a, Vec<T> b) { return a + b; });
}

template <class T>
Complex<T> sum_lanes(Complex<Vec<T>> z) {
  return {sum_lanes(z.re), sum_lanes(z.im)};
}

template <class T>
struct Many {
  using Lanes = typename Element<T>::Vector;
  static constexpr size_t kLanes = Element<T>::kLanes;
  static constexpr size_t kBytes = kLanes * sizeof(T);

  static Lanes load(const std::byte* from) { return Element<T>::load_vector(from); }
  static Lanes spread(const std::byte* from) { return splat(Element<T>::load(from)); }
  static void store(std::byte* to, Lanes x) { Element<T>::store_vector(to, x); }
  static T total(Lanes x) { return sum_lanes(x); }
};

constexpr ptrdiff_t times(size_t count, ptrdiff_t stride) {
  return static_cast<ptrdiff_t>(count) * stride;
}

}  // namespace oplane::kernels
