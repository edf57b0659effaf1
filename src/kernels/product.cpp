#include "kernels/product.h"

#include <algorithm>
#include <array>

#include "kernels/element.h"
#include "kernels/unroll.h"

namespace oplane::kernels {
namespace {

// The loops below move either one element or one vector of them at a time.
template <class T>
struct One {
  using Value = T;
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
  using Value = typename Element<T>::Vector;
  static constexpr size_t kLanes = Element<T>::kLanes;
  static constexpr size_t kBytes = kLanes * sizeof(T);

  static Value load(const std::byte* from) { return Element<T>::load_vector(from); }
  static Value spread(const std::byte* from) { return splat(Element<T>::load(from)); }
  static void store(std::byte* to, Value x) { Element<T>::store_vector(to, x); }
  static T total(Value x) { return sum_lanes(x); }
};

constexpr ptrdiff_t times(size_t count, ptrdiff_t stride) {
  return static_cast<ptrdiff_t>(count) * stride;
}

template <class Unit>
void deliver(std::byte* to, typename Unit::Value sum, bool accumulates) {
  Unit::store(to, accumulates ? Unit::load(to) + sum : sum);
}

constexpr size_t kTileRows = 4;

// Four rows by `kUnits` units, from byte `offset` of the rows of b and c. Eight sums and their six
// operands are what x64's registers hold. Rows past the last repeat it, and are not stored.
template <class Unit, size_t kUnits>
[[gnu::noinline, gnu::flatten]] void tile(const Product& p, size_t top, size_t offset) {
  using Value = typename Unit::Value;
  const size_t last = std::min(kTileRows, p.rows - top) - 1;
  std::array<const std::byte*, kTileRows> a;
  unrolled<kTileRows>(
      [&](size_t i) { a[i] = p.a.data + times(top + std::min(i, last), p.a.row_stride); });
  const std::byte* b = p.b.data + offset;

  std::array<std::array<Value, kUnits>, kTileRows> sums{};
  ptrdiff_t along = 0;
  size_t left = p.depth;
  OPLANE_KEEP_ROLLED
  do {
    std::array<Value, kUnits> across;
    unrolled<kUnits>([&](size_t j) { across[j] = Unit::load(b + j * Unit::kBytes); });
    unrolled<kTileRows>([&](size_t i) {
      const Value factor = Unit::spread(a[i] + along);
      unrolled<kUnits>([&](size_t j) { sums[i][j] = sums[i][j] + factor * across[j]; });
    });
    along += p.a.column_stride;
    b += p.b.row_stride;
  } while (--left != 0);

  std::byte* const c = p.c + times(top, p.c_stride) + offset;
  const ptrdiff_t c_stride = p.c_stride;
  const bool accumulates = p.accumulates;
  unrolled<kTileRows>([&](size_t i) {
    if (i > last) return;
    unrolled<kUnits>([&](size_t j) {
      deliver<Unit>(c + times(i, c_stride) + j * Unit::kBytes, sums[i][j], accumulates);
    });
  });
}

template <class T, class Unit>
void by_tiles(const Product& p) noexcept {
  const size_t bytes = p.columns * sizeof(T);
  for (size_t top = 0; top < p.rows; top += kTileRows) {
    size_t at = 0;
    if constexpr (Unit::kLanes > 1) {
      if constexpr (Unit::kBytes == simd::kVectorBytes) {
        for (; at + 2 * Unit::kBytes <= bytes; at += 2 * Unit::kBytes) tile<Unit, 2>(p, top, at);
      }
      for (; at + Unit::kBytes <= bytes; at += Unit::kBytes) tile<Unit, 1>(p, top, at);
    }
    for (; at < bytes; at += sizeof(T)) tile<One<T>, 1>(p, top, at);
  }
}

template <class T, class Unit>
[[gnu::always_inline]] inline T dot(const std::byte* x, const std::byte* y, size_t bytes) {
  constexpr size_t kChains = Unit::kBytes == simd::kVectorBytes && Unit::kLanes > 1 ? 4 : 2;
  std::array<typename Unit::Value, kChains> sums{};
  size_t at = 0;
  OPLANE_KEEP_ROLLED
  for (; at + kChains * Unit::kBytes <= bytes; at += kChains * Unit::kBytes) {
    unrolled<kChains>([&](size_t i) {
      const size_t offset = at + i * Unit::kBytes;
      sums[i] = sums[i] + Unit::load(x + offset) * Unit::load(y + offset);
    });
  }
  if constexpr (kChains == 4) sums = {sums[0] + sums[2], sums[1] + sums[3]};
  T sum = Unit::total(sums[0] + sums[1]);
  OPLANE_KEEP_ROLLED
  for (; at < bytes; at += sizeof(T)) sum = sum + One<T>::load(x + at) * One<T>::load(y + at);
  return sum;
}

template <class T, class Unit>
[[gnu::flatten]] void by_dots(const Product& p) noexcept {
  for (size_t i = 0; i < p.rows; ++i) {
    for (size_t j = 0; j < p.columns; ++j) {
      const T sum = dot<T, Unit>(p.a.data + times(i, p.a.row_stride),
                                 p.b.data + times(j, p.b.column_stride), p.depth * sizeof(T));
      deliver<One<T>>(p.c + times(i, p.c_stride) + j * sizeof(T), sum, p.accumulates);
    }
  }
}

// Adds `kCount` rows of b, times the elements from `a`, to the first `bytes` of `sums`.
template <class Unit, size_t kCount>
[[gnu::always_inline]] inline void add_rows(const Product& p, const std::byte* a,
                                            const std::byte* b, std::byte* sums, size_t bytes) {
  std::array<typename Unit::Value, kCount> factors;
  unrolled<kCount>([&](size_t i) { factors[i] = Unit::spread(a + times(i, p.a.column_stride)); });
  const ptrdiff_t stride = p.b.row_stride;
  OPLANE_KEEP_ROLLED
  for (size_t at = 0; at < bytes; at += Unit::kBytes) {
    auto sum = Unit::load(sums + at);
    unrolled<kCount>(
        [&](size_t i) { sum = sum + factors[i] * Unit::load(b + times(i, stride) + at); });
    Unit::store(sums + at, sum);
  }
}

// Sums in the order that tiles do, and leaves them the columns short of a vector.
template <class T>
[[gnu::flatten]] void by_rows(const Product& p) noexcept {
  using Unit = Many<T>;
  constexpr size_t kRowsAtOnce = 4;
  const size_t bytes = p.columns / Unit::kLanes * Unit::kBytes;
  alignas(simd::kVectorBytes) std::array<std::byte, kWidestRow> sums;
  for (size_t i = 0; i < p.rows; ++i) {
    std::memset(sums.data(), 0, bytes);
    for (size_t k = 0; k < p.depth;) {
      const std::byte* a = p.a.data + times(i, p.a.row_stride) + times(k, p.a.column_stride);
      const std::byte* b = p.b.data + times(k, p.b.row_stride);
      if (k + kRowsAtOnce <= p.depth) {
        add_rows<Unit, kRowsAtOnce>(p, a, b, sums.data(), bytes);
        k += kRowsAtOnce;
      } else {
        add_rows<Unit, 1>(p, a, b, sums.data(), bytes);
        ++k;
      }
    }
    OPLANE_KEEP_ROLLED
    for (size_t at = 0; at < bytes; at += Unit::kBytes) {
      deliver<Unit>(p.c + times(i, p.c_stride) + at, Unit::load(&sums[at]), p.accumulates);
    }
  }
  for (size_t top = 0; top < p.rows; top += kTileRows) {
    for (size_t at = bytes; at < p.columns * sizeof(T); at += sizeof(T))
      tile<One<T>, 1>(p, top, at);
  }
}

template <class T, class Unit>
ProductFunction kernel_for(ProductMethod method) {
  if constexpr (std::is_floating_point_v<T> && Unit::kLanes > 1) {
    if (method == ProductMethod::kRows) return by_rows<T>;
  }
  return method == ProductMethod::kDots ? by_dots<T, Unit> : by_tiles<T, Unit>;
}

template <class T>
ProductFunction kernel_for(ProductMethod method, Engine engine) {
  return engine == Engine::kAiCore ? kernel_for<T, Many<T>>(method) : kernel_for<T, One<T>>(method);
}

}  // namespace

ProductFunction product(DType dtype, ProductMethod method, Engine engine) {
  switch (dtype) {
    case DType::kInt32:
      return kernel_for<uint32_t>(method, engine);
    case DType::kInt64:
      return kernel_for<uint64_t, One<uint64_t>>(method);
    case DType::kFloat32:
      return kernel_for<float>(method, engine);
    case DType::kFloat64:
      return kernel_for<double>(method, engine);
    case DType::kComplex64:
      return kernel_for<Complex<float>>(method, engine);
    default:
      return kernel_for<Complex<double>>(method, engine);
  }
}

}  // namespace oplane::kernels
