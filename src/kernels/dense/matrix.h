// Matrices as the factorisations see them. These all compute in double or Complex<double>.
#pragma once

#include <algorithm>
#include <limits>

#include "kernels/linalg/rows.h"
#include "simd/math/complex_arithmetic.h"

namespace oplane::kernels::dense {

using Z = Complex<double>;

inline constexpr double kEpsilon = std::numeric_limits<double>::epsilon();

template <class T>
T from_real(double x) {
  if constexpr (std::is_same_v<T, Z>) {
    return {x, 0};
  } else {
    return x;
  }
}
inline double real_part(double x) { return x; }
inline double real_part(Z z) { return z.re; }
inline double imag_part(double /*x*/) { return 0; }
inline double imag_part(Z z) { return z.im; }
inline double scaled(double x, double factor) { return x * factor; }
inline double divide(double a, double b) { return a / b; }
Z divide(Z a, Z b) noexcept;
double hypotenuse(double a, double b) noexcept;
inline double modulus(double x) { return std::abs(x); }
inline double modulus(Z z) { return hypotenuse(z.re, z.im); }
// Within a factor of sqrt(2) of the modulus, and far cheaper.
inline double size_of(double x) { return std::abs(x); }
inline double size_of(Z z) { return std::abs(z.re) + std::abs(z.im); }

// A view of any dtype. Strides count bytes.
struct Grid {
  std::byte* data = nullptr;
  size_t rows = 0;
  size_t columns = 0;
  ptrdiff_t row_stride = 0;
  ptrdiff_t column_stride = 0;
  DType dtype = DType::kFloat64;
  // Its elements are the conjugates of those in memory.
  bool is_conjugated = false;

  [[gnu::always_inline]] std::byte* address(size_t row, size_t column) const {
    return data + static_cast<ptrdiff_t>(row) * row_stride +
           static_cast<ptrdiff_t>(column) * column_stride;
  }
  bool empty() const { return rows == 0 || columns == 0; }

  // From an element to the far corner, or for at most so many rows and columns.
  Grid block(size_t row, size_t column, size_t most_rows = SIZE_MAX,
             size_t most_columns = SIZE_MAX) const noexcept;
  Grid transposed() const noexcept;
  Grid adjoint() const noexcept;
  Grid upside_down() const noexcept;
};

// One whose dtype is T's.
template <class T>
struct Matrix : Grid {
  Matrix() = default;
  Matrix(const Grid& grid) : Grid(grid) {}  // NOLINT(google-explicit-constructor)

  // These two are what lies in memory, and the first needs dense rows.
  [[gnu::always_inline]] T* operator[](size_t row) const {
    return reinterpret_cast<T*>(data + static_cast<ptrdiff_t>(row) * row_stride);
  }
  [[gnu::always_inline]] T& stored(size_t row, size_t column) const {
    return *reinterpret_cast<T*>(address(row, column));
  }
  T at(size_t row, size_t column) const {
    return is_conjugated ? conjugate(stored(row, column)) : stored(row, column);
  }
};

// `count` elements as one row.
template <class T>
Matrix<T> row_of(T* elements, size_t count) {
  return Grid{reinterpret_cast<std::byte*>(elements), 1, count, 0, sizeof(T), Element<T>::kDType};
}

// What a copy takes. The other elements of its target become 0, or with kUnit 1 on the diagonal.
enum Part : uint8_t {
  kNothing = 0,
  kAbove = 1,
  kDiagonal = 2,
  kBelow = 4,
  kUnit = 8,
  kUpper = kAbove | kDiagonal,
  kLower = kBelow | kDiagonal,
  kWhole = kUpper | kBelow,
};

// Rows [first, last) of `to`, from the same places of `from` times `factor`. Both are of float32 or
// float64 parts, and `to` is complex if `from` is.
void copy_rows(const Grid& from, const Grid& to, size_t first, size_t last, unsigned part,
               double factor) noexcept;

inline void copy_now(const Grid& from, const Grid& to, double factor = 1) {
  copy_rows(from, to, 0, to.rows, kWhole, factor);
}

// Multiplies a matrix with dense rows by a power of 2, so that products of two elements stay far
// from both ends of the range, and returns what undoes that. NaN if an element is not finite.
double bring_into_range(const Grid& matrix) noexcept;

}  // namespace oplane::kernels::dense
