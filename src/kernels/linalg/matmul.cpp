#include "kernels/linalg/matmul.h"

#include <algorithm>
#include <array>
#include <utility>

#include "kernels/linalg/units.h"
#include "kernels/unroll.h"

namespace oplane::kernels {
namespace {

using simd::multiply_add;

template <class Unit>
void deliver(std::byte* to, typename Unit::Lanes sum, bool accumulates) {
  Unit::store(to, accumulates ? Unit::load(to) + sum : sum);
}

// `kRows` rows by `kUnits` units, from byte `offset` of the rows of b and c. Eight sums and their
// six operands are what x64's registers hold. Rows past the last repeat it, and are not stored.
template <class Unit, size_t kRows, size_t kUnits>
[[gnu::always_inline]] inline void tile(const MatmulBlock& p, size_t top, size_t offset) {
  using Lanes = typename Unit::Lanes;
  const size_t last = std::min(kRows, p.rows - top) - 1;
  std::array<const std::byte*, kRows> a;
  unrolled<kRows>(
      [&](size_t i) { a[i] = p.a.data + times(top + std::min(i, last), p.a.row_stride); });
  const std::byte* b = p.b.data + offset;

  std::array<std::array<Lanes, kUnits>, kRows> sums{};
  size_t left = p.depth;
  OPLANE_KEEP_ROLLED
  do {
    std::array<Lanes, kUnits> across;
    unrolled<kUnits>([&](size_t j) { across[j] = Unit::load(b + j * Unit::kBytes); });
    unrolled<kRows>([&](size_t i) {
      const Lanes factor = Unit::spread(a[i]);
      unrolled<kUnits>([&](size_t j) { sums[i][j] = multiply_add(factor, across[j], sums[i][j]); });
      a[i] += p.a.column_stride;
    });
    b += p.b.row_stride;
  } while (--left != 0);

  std::byte* const c = p.c + times(top, p.c_stride) + offset;
  const ptrdiff_t c_stride = p.c_stride;
  const bool accumulates = p.accumulates;
  unrolled<kRows>([&](size_t i) {
    if (i > last) return;
    unrolled<kUnits>([&](size_t j) {
      deliver<Unit>(c + times(i, c_stride) + j * Unit::kBytes, sums[i][j], accumulates);
    });
  });
}

template <class Unit, size_t kRows, size_t kUnits>
[[gnu::noinline, gnu::flatten]] void strip(const MatmulBlock& p, size_t offset) {
  OPLANE_KEEP_ROLLED
  for (size_t top = 0; top < p.rows; top += kRows) tile<Unit, kRows, kUnits>(p, top, offset);
}

// Covers the rows of c with tiles for as long as one fits, from byte `at`. Returns where it
// stopped.
template <class T, class Unit, size_t kRows, size_t kUnits>
size_t tile_strips(const MatmulBlock& p, size_t at) {
  constexpr size_t kStripBytes = kUnits * Unit::kBytes;
  OPLANE_KEEP_ROLLED
  for (; at + kStripBytes <= p.columns * sizeof(T); at += kStripBytes) {
    strip<Unit, kRows, kUnits>(p, at);
  }
  return at;
}

// The last few columns, from byte `at`, as one vector that is filled up with zeros.
template <class T>
[[gnu::noinline, gnu::flatten]] void ragged_strip(const MatmulBlock& block, size_t at) {
  constexpr size_t kRows = 4;
  const MatmulBlock p = block;
  const size_t columns = p.columns - at / sizeof(T);
  std::array<Vec<T>, kDeepestTile> padded;
  OPLANE_KEEP_ROLLED
  for (size_t k = 0; k < p.depth; ++k) {
    padded[k] = Vec<T>{};
    std::memcpy(&padded[k], p.b.data + times(k, p.b.row_stride) + at, columns * sizeof(T));
  }
  OPLANE_KEEP_ROLLED
  for (size_t top = 0; top + kRows <= p.rows; top += kRows) {
    const std::byte* a = p.a.data + times(top, p.a.row_stride);
    std::array<Vec<T>, kRows> sums{};
    OPLANE_KEEP_ROLLED
    for (size_t k = 0; k < p.depth; ++k, a += p.a.column_stride) {
      unrolled<kRows>([&](size_t i) {
        sums[i] = multiply_add(Many<T>::spread(a + times(i, p.a.row_stride)), padded[k], sums[i]);
      });
    }
    std::byte* const c = p.c + times(top, p.c_stride) + at;
    unrolled<Vec<T>::kLanes - 1>([&](size_t j) {
      if (j >= columns) return;
      unrolled<kRows>([&](size_t i) {
        deliver<One<T>>(c + times(i, p.c_stride) + j * sizeof(T), sums[i][j], p.accumulates);
      });
    });
  }
}

// The widest tile comes first: it has the fewest addresses to advance.
template <class T, class Unit>
void by_tiles(const MatmulBlock& p) noexcept {
  size_t at = 0;
  if constexpr (Unit::kLanes > 1) {
    if constexpr (Unit::kBytes == simd::kVectorBytes) {
      at = tile_strips<T, Unit, 2, 4>(p, at);
      at = tile_strips<T, Unit, 4, 2>(p, at);
    }
    at = tile_strips<T, Unit, 4, 1>(p, at);
  }
  MatmulBlock rest = p;
  if constexpr (Unit::kLanes == 4 && Unit::kBytes == simd::kVectorBytes) {
    if (p.rows >= kBatch && at < p.columns * sizeof(T)) {
      ragged_strip<T>(p, at);
      rest.rows %= 4;
      rest.a.data += times(p.rows - rest.rows, p.a.row_stride);
      rest.c += times(p.rows - rest.rows, p.c_stride);
    }
  }
  tile_strips<T, One<T>, 4, 1>(rest, at);
}

// Memory arrives fastest when several distant parts of it are each read in order. More
// addresses than these would not fit in the registers.
constexpr size_t kRowStreams = 4;
constexpr size_t kDotStreams = 6;

// Only these kernels are fast enough to wait for memory.
template <class T, class Unit>
constexpr bool kIsStreamed = std::is_floating_point_v<T> && Unit::kLanes > 1;

// The products of `kCount` rows of a, `gap` apart, with one column of b.
template <class T, class Unit, size_t kCount>
[[gnu::always_inline]] inline void dots(const MatmulBlock& p, size_t first, size_t gap,
                                        size_t column) {
  std::array<const std::byte*, kCount> rows;
  unrolled<kCount>([&](size_t i) { rows[i] = p.a.data + times(first + i * gap, p.a.row_stride); });
  const std::byte* const b = p.b.data + times(column, p.b.column_stride);
  const size_t bytes = p.depth * sizeof(T);

  std::array<typename Unit::Lanes, kCount> partial{};
  size_t at = 0;
  OPLANE_KEEP_ROLLED
  for (; at + 2 * Unit::kBytes <= bytes; at += 2 * Unit::kBytes) {
    const auto front = Unit::load(b + at);
    const auto back = Unit::load(b + at + Unit::kBytes);
    unrolled<kCount>([&](size_t i) {
      const std::byte* const pair = rows[i] + at;
      partial[i] = partial[i] +
                   multiply_add(Unit::load(pair + Unit::kBytes), back, Unit::load(pair) * front);
    });
  }
  std::array<T, kCount> sums;
  unrolled<kCount>([&](size_t i) { sums[i] = Unit::total(partial[i]); });
  OPLANE_KEEP_ROLLED
  for (; at < bytes; at += sizeof(T)) {
    const T factor = One<T>::load(b + at);
    unrolled<kCount>([&](size_t i) { sums[i] = sums[i] + One<T>::load(rows[i] + at) * factor; });
  }
  unrolled<kCount>([&](size_t i) {
    std::byte* const c = p.c + times(first + i * gap, p.c_stride) + column * sizeof(T);
    deliver<One<T>>(c, sums[i], p.accumulates);
  });
}

template <class T, class Unit>
[[gnu::flatten]] void by_dots(const MatmulBlock& p) noexcept {
  for (size_t column = 0; column < p.columns; ++column) {
    size_t row = 0;
    if constexpr (kIsStreamed<T, Unit>) {
      const size_t gap = p.rows / kDotStreams;
      for (; row < gap; ++row) dots<T, Unit, kDotStreams>(p, row, gap, column);
      row *= kDotStreams;
    }
    for (; row < p.rows; ++row) dots<T, Unit, 1>(p, row, 0, column);
  }
}

// Adds `kCount` rows of b, `gap` apart and times their elements of `a`, to `sums`, which the rows
// from 0 find uninitialised.
template <class T, size_t kCount>
[[gnu::always_inline]] inline void add_rows(const MatmulBlock& p, const std::byte* a, size_t first,
                                            size_t gap, std::byte* sums) {
  alignas(simd::kVectorBytes) static constexpr std::array<std::byte, simd::kVectorBytes> kZeros{};
  const Source before = first == 0 ? Source::repeated(kZeros.data()) : Source::run(sums);
  std::array<const std::byte*, kCount> rows;
  std::array<Vec<T>, kCount> factors;
  unrolled<kCount>([&](size_t i) {
    rows[i] = p.b.data + times(first + i * gap, p.b.row_stride);
    factors[i] = Many<T>::spread(a + times(first + i * gap, p.a.column_stride));
  });
  const size_t bytes = p.columns * sizeof(T);
  size_t at = 0;
  OPLANE_KEEP_ROLLED
  for (; at + simd::kVectorBytes <= bytes; at += simd::kVectorBytes) {
    auto sum = Vec<T>::load(before.at(at));
    unrolled<kCount>(
        [&](size_t i) { sum = multiply_add(factors[i], Vec<T>::load(rows[i] + at), sum); });
    sum.store(sums + at);
  }
  OPLANE_KEEP_ROLLED
  for (; at < bytes; at += sizeof(T)) {
    T sum = One<T>::load(before.at(at));
    unrolled<kCount>([&](size_t i) { sum += factors[i][0] * One<T>::load(rows[i] + at); });
    One<T>::store(sums + at, sum);
  }
}

template <class T>
[[gnu::flatten]] void by_rows(const MatmulBlock& p) noexcept {
  const size_t bytes = p.columns * sizeof(T);
  const size_t gap = p.depth / kRowStreams;
  alignas(simd::kVectorBytes) std::array<std::byte, kWidestRow> block;
  for (size_t i = 0; i < p.rows; ++i) {
    const std::byte* const a = p.a.data + times(i, p.a.row_stride);
    std::byte* const c = p.c + times(i, p.c_stride);
    std::byte* const sums = p.accumulates ? block.data() : c;
    size_t k = 0;
    for (; k < gap; ++k) add_rows<T, kRowStreams>(p, a, k, gap, sums);
    k *= kRowStreams;
    if (p.depth - k == 3) add_rows<T, 3>(p, a, std::exchange(k, p.depth), 1, sums);
    if (p.depth - k == 2) add_rows<T, 2>(p, a, std::exchange(k, p.depth), 1, sums);
    if (p.depth - k == 1) add_rows<T, 1>(p, a, k, 0, sums);
    OPLANE_KEEP_ROLLED
    for (size_t at = 0; p.accumulates && at < bytes; at += sizeof(T)) {
      deliver<One<T>>(c + at, One<T>::load(sums + at), true);
    }
  }
}

// One element of each product of the batch. The loop over the batch is the inner one, because it
// is the only long one. It takes `kTerms` terms, and adds them to what earlier turns have stored.
template <class T, size_t kTerms>
[[gnu::always_inline]] inline void add_terms(const MatmulBlock& p, const std::byte* a,
                                             const std::byte* b, std::byte* c, bool is_first) {
  const ptrdiff_t a_step = p.a.column_stride;
  const ptrdiff_t b_step = p.b.row_stride;
  const ptrdiff_t a_batch_stride = p.a_batch_stride;
  const ptrdiff_t b_batch_stride = p.b_batch_stride;
  const ptrdiff_t c_batch_stride = times(p.rows, p.c_stride);
  size_t left = p.batches;
  OPLANE_KEEP_ROLLED
  do {
    T sum = is_first ? T{} : One<T>::load(c);
    unrolled<kTerms>([&](size_t k) {
      sum = sum + One<T>::load(a + times(k, a_step)) * One<T>::load(b + times(k, b_step));
    });
    One<T>::store(c, sum);
    a += a_batch_stride;
    b += b_batch_stride;
    c += c_batch_stride;
  } while (--left != 0);
}

template <class T>
[[gnu::flatten]] void by_batches(const MatmulBlock& p) noexcept {
  OPLANE_KEEP_ROLLED
  for (size_t element = 0; element < p.rows * p.columns; ++element) {
    const std::byte* const row = p.a.data + times(element / p.columns, p.a.row_stride);
    const std::byte* const column = p.b.data + times(element % p.columns, p.b.column_stride);
    std::byte* const c = p.c + element * sizeof(T);
    OPLANE_KEEP_ROLLED
    for (size_t k = 0; k < p.depth;) {
      const std::byte* const a = row + times(k, p.a.column_stride);
      const std::byte* const b = column + times(k, p.b.row_stride);
      // Only real floats repay the code of longer turns.
      const size_t terms = std::is_floating_point_v<T> ? std::min<size_t>(p.depth - k, 4) : 1;
      if (terms == 4) add_terms<T, 4>(p, a, b, c, k == 0);
      if (terms == 3) add_terms<T, 3>(p, a, b, c, k == 0);
      if (terms < 3) add_terms<T, 1>(p, a, b, c, k == 0);
      k += terms < 3 ? 1 : terms;
    }
  }
}

template <class T, class Unit>
MatmulFunction kernel_for(MatmulMethod method) {
  if (method == MatmulMethod::kBatches) return by_batches<T>;
  if constexpr (kIsStreamed<T, Unit>) {
    if (method == MatmulMethod::kRows) return by_rows<T>;
  }
  return method == MatmulMethod::kDots ? by_dots<T, Unit> : by_tiles<T, Unit>;
}

template <class T>
MatmulFunction kernel_for(MatmulMethod method, Engine engine) {
  return engine == Engine::kAiCore ? kernel_for<T, Many<T>>(method) : kernel_for<T, One<T>>(method);
}

}  // namespace

MatmulFunction matmul(DType dtype, MatmulMethod method, Engine engine) {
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
