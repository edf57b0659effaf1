// The loops along dense rows that factorisations spend their time in, beside matrix products.
#pragma once

#include "kernels/element.h"
#include "kernels/linalg/matmul.h"

namespace oplane::kernels {

template <class V>
V conjugate(V x) {
  return x;
}
template <class V>
Complex<V> conjugate(Complex<V> z) {
  return {z.re, -z.im};
}

// It takes rows a and b to c a + s b and c b - s a.
struct Rotation {
  double c;
  double s;
};

// For T double or Complex<double>. `n` may be 0, and strides count bytes.
template <class T>
struct RowKernels {
  // out -= factor * row.
  void (*subtract)(size_t n, T* out, T factor, const T* row) noexcept;
  // The same for `count` rows, each with its factor.
  void (*subtract_many)(size_t n, T* out, size_t count, const T* factors, const T* rows,
                        ptrdiff_t stride) noexcept;
  // The sum of a[i] * conjugate(b[i]).
  T (*dot)(size_t n, const T* a, const T* b) noexcept;
  // Multiplies `count` rows from the right by I - tau v^H v.
  void (*reflect)(size_t n, T* rows, ptrdiff_t stride, size_t count, const T* v, T tau) noexcept;
  // Multiplies three rows from the left by I - tau u^H u, where u is (1, u1, u2).
  void (*reflect_three)(size_t n, T* rows, ptrdiff_t stride, T u1, T u2, T tau) noexcept;
  MatmulFunction multiply;
};

template <class T>
RowKernels<T> row_kernels(Engine engine);

// Applies rotation i to rows i and i + 1, in order.
using RotateFunction = void (*)(size_t n, double* rows, ptrdiff_t stride, size_t count,
                                const Rotation* rotations) noexcept;
RotateFunction rotate_rows(Engine engine);

}  // namespace oplane::kernels
