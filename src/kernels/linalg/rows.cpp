#include "kernels/linalg/rows.h"

#include <array>

#include "kernels/linalg/units.h"
#include "kernels/unroll.h"

namespace oplane::kernels {
namespace {

using simd::multiply_add;
using simd::subtract_product;

template <class T>
std::byte* bytes_of(T* elements) {
  return reinterpret_cast<std::byte*>(const_cast<std::remove_const_t<T>*>(elements));
}

// Calls `body(unit, count, at)` for each piece of a row: `count` units from byte `at`. Only real
// vectors repay the code of several at a time.
template <class T, class Unit, size_t kWidest = 4>
[[gnu::always_inline]] inline void in_pieces(size_t n, const auto& body) {
  const size_t bytes = n * sizeof(T);
  size_t at = 0;
  const auto cover = [&]<class U>(U unit, auto count) {
    OPLANE_KEEP_ROLLED
    for (; at + count * U::kBytes <= bytes; at += count * U::kBytes) body(unit, count, at);
  };
  if constexpr (Unit::kLanes > 1) {
    constexpr size_t kCount = std::is_same_v<T, double> ? kWidest : 1;
    cover(Unit{}, std::integral_constant<size_t, kCount>{});
    if constexpr (kCount > 1) cover(Unit{}, std::integral_constant<size_t, 1>{});
  }
  cover(One<T>{}, std::integral_constant<size_t, 1>{});
}

template <class T, class Unit>
[[gnu::flatten]] void subtract(size_t n, T* out, T factor, const T* row) noexcept {
  in_pieces<T, Unit>(n, [&]<class U>(U /*unit*/, auto count, size_t at) {
    const auto scale = U::spread(bytes_of(&factor));
    std::array<typename U::Lanes, count> results;
    unrolled<count>([&](size_t i) {
      const size_t offset = at + i * U::kBytes;
      results[i] =
          subtract_product(U::load(bytes_of(out) + offset), scale, U::load(bytes_of(row) + offset));
    });
    unrolled<count>([&](size_t i) { U::store(bytes_of(out) + at + i * U::kBytes, results[i]); });
  });
}

template <class T, class Unit>
[[gnu::flatten]] void subtract_many(size_t n, T* out, size_t rows, const T* factors, const T* first,
                                    ptrdiff_t stride) noexcept {
  in_pieces<T, Unit>(n, [&]<class U>(U /*unit*/, auto count, size_t at) {
    std::array<typename U::Lanes, count> results;
    unrolled<count>([&](size_t i) { results[i] = U::load(bytes_of(out) + at + i * U::kBytes); });
    const std::byte* row = bytes_of(first) + at;
    OPLANE_KEEP_ROLLED
    for (const T* factor = factors; factor != factors + rows; ++factor, row += stride) {
      const auto scale = U::spread(bytes_of(factor));
      unrolled<count>([&](size_t i) {
        results[i] = subtract_product(results[i], scale, U::load(row + i * U::kBytes));
      });
    }
    unrolled<count>([&](size_t i) { U::store(bytes_of(out) + at + i * U::kBytes, results[i]); });
  });
}

template <class T, class Unit>
[[gnu::flatten]] T dot(size_t n, const T* a, const T* b) noexcept {
  constexpr size_t kChains = std::is_same_v<T, double> ? 4 : 1;
  std::array<typename Unit::Lanes, kChains> sums{};
  T rest{};
  in_pieces<T, Unit>(n, [&]<class U>(U /*unit*/, auto count, size_t at) {
    unrolled<count>([&](size_t i) {
      const auto x = U::load(bytes_of(a) + at + i * U::kBytes);
      const auto y = conjugate(U::load(bytes_of(b) + at + i * U::kBytes));
      if constexpr (U::kLanes > 1) {
        sums[i] = multiply_add(x, y, sums[i]);
      } else {
        rest = rest + x * y;
      }
    });
  });
  if constexpr (kChains == 4) sums[0] = (sums[0] + sums[1]) + (sums[2] + sums[3]);
  return Unit::total(sums[0]) + rest;
}

template <class T, class Unit>
[[gnu::flatten]] void reflect(size_t n, T* rows, ptrdiff_t stride, size_t count, const T* v,
                              T tau) noexcept {
  OPLANE_KEEP_ROLLED
  for (; count != 0; --count, rows = reinterpret_cast<T*>(bytes_of(rows) + stride)) {
    subtract<T, Unit>(n, rows, tau * dot<T, Unit>(n, rows, v), v);
  }
}

template <class T, class Unit>
[[gnu::flatten]] void reflect_three(size_t n, T* rows, ptrdiff_t stride, T u1, T u2,
                                    T tau) noexcept {
  const std::array<T, 3> shares = {tau, tau * conjugate(u1), tau * conjugate(u2)};
  in_pieces<T, Unit, 1>(n, [&]<class U>(U /*unit*/, auto /*count*/, size_t at) {
    const auto place = [&](size_t i) { return bytes_of(rows) + times(i, stride) + at; };
    const std::array x = {U::load(place(0)), U::load(place(1)), U::load(place(2))};
    const auto sum = multiply_add(U::spread(bytes_of(&u2)), x[2],
                                  multiply_add(U::spread(bytes_of(&u1)), x[1], x[0]));
    unrolled<3>([&](size_t i) {
      U::store(place(i), subtract_product(x[i], U::spread(bytes_of(&shares[i])), sum));
    });
  });
}

// The row that two rotations share stays in registers between them.
template <class Unit>
[[gnu::flatten]] void rotate(size_t n, double* rows, ptrdiff_t stride, size_t turns,
                             const Rotation* rotations) noexcept {
  in_pieces<double, Unit>(n, [&]<class U>(U /*unit*/, auto count, size_t at) {
    std::byte* row = bytes_of(rows) + at;
    std::array<typename U::Lanes, count> carried;
    unrolled<count>([&](size_t i) { carried[i] = U::load(row + i * U::kBytes); });
    OPLANE_KEEP_ROLLED
    for (const Rotation* turn = rotations; turn != rotations + turns; ++turn, row += stride) {
      const auto c = U::spread(bytes_of(&turn->c));
      const auto s = U::spread(bytes_of(&turn->s));
      unrolled<count>([&](size_t i) {
        const auto next = U::load(row + stride + i * U::kBytes);
        U::store(row + i * U::kBytes, multiply_add(c, carried[i], s * next));
        carried[i] = subtract_product(c * next, s, carried[i]);
      });
    }
    unrolled<count>([&](size_t i) { U::store(row + i * U::kBytes, carried[i]); });
  });
}

template <class T, class Unit>
RowKernels<T> kernels_of(Engine engine) {
  return {subtract<T, Unit>,      subtract_many<T, Unit>,
          dot<T, Unit>,           reflect<T, Unit>,
          reflect_three<T, Unit>, matmul(Element<T>::kDType, MatmulMethod::kTiles, engine)};
}

}  // namespace

template <class T>
RowKernels<T> row_kernels(Engine engine) {
  return engine == Engine::kAiCore ? kernels_of<T, Many<T>>(engine) : kernels_of<T, One<T>>(engine);
}

template RowKernels<double> row_kernels(Engine);
template RowKernels<Complex<double>> row_kernels(Engine);

RotateFunction rotate_rows(Engine engine) {
  return engine == Engine::kAiCore ? rotate<Many<double>> : rotate<One<double>>;
}

}  // namespace oplane::kernels
