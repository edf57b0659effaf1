// Products. Floats multiply in float64 beside an exponent of their own, so that only the result can
// overflow or underflow.
#include <functional>

#include "kernels/reduce/block_loops.h"
#include "kernels/reduce/operations.h"
#include "simd/math/scaled.h"

namespace oplane::kernels {
namespace {

using simd::Scaled;

template <class V>
[[gnu::noinline]] void emit_products(size_t n, const States& states, const Outcome& to) noexcept {
  constexpr size_t kLanes = simd::kLanesOf<V>;
  Outcome outcome = to;
  States from = states;
  OPLANE_KEEP_ROLLED
  for (; n >= kLanes; n -= kLanes, from.data += sizeof(V), outcome.values += sizeof(V)) {
    const Scaled<V> product = {simd::load<V>(from.data),
                               simd::load<V>(from.data + from.plane_bytes)};
    simd::store(outcome.values, product.rounded());
  }
  if constexpr (simd::Vector<V>) emit_products<double>(n, States(from), Outcome(outcome));
}

template <class T>
struct Product {
  using Input = T;
  using Lane = double;
  static constexpr size_t kFields = 2;
  static constexpr size_t kLeafRows = kExactLeaf;

  template <class V>
  using State = std::array<V, kFields>;

  // Scales only if a plain product strays.
  template <class V>
  static State<V> block(const std::byte* first, size_t stride, auto count) {
    const auto factor = [&](size_t i) { return load_into<V, T>(first + i * stride); };
    V least(1);
    const V product = fold_rows(count, factor, [&](V a, V b) {
      // Too few float32 factors are left to bring back a product that has become subnormal.
      if constexpr (std::is_same_v<T, double>) least = simd::min(least, simd::abs(a * b));
      return a * b;
    });
    if (simd::all(least >= Scaled<V>::kLeast && Scaled<V>::is_in_range(product))) [[likely]] {
      return {product, V{}};
    }
    auto scaled = Scaled<V>::one();
    OPLANE_KEEP_ROLLED
    for (size_t i = 0; i < count; ++i) {
      const auto [value, exponent] = Scaled<V>::of(factor(i));
      scaled = Scaled<V>::of(scaled.value * value, scaled.exponent + exponent);
    }
    return {scaled.value, scaled.exponent};
  }

  template <class V>
  static State<V> merge(State<V> a, State<V> b) {
    const Scaled<V> product = Scaled<V>{a[0], a[1]} * Scaled<V>{b[0], b[1]};
    return {product.value, product.exponent};
  }

  template <class V>
  static constexpr auto emit = emit_products<V>;
};

struct ComplexProduct {
  using Input = Complex<double>;
  using Lane = double;
  static constexpr size_t kFields = 3;
  static constexpr size_t kLeafRows = kExactLeaf;

  using State = std::array<double, kFields>;
  using Number = Scaled<Input>;

  template <class V>
  static State lift(const std::byte* element, Position<V> /*position*/) {
    return std::bit_cast<State>(Number::of(Element<Input>::load(element)));
  }

  static State merge(State a, State b) {
    return std::bit_cast<State>(std::bit_cast<Number>(a) * std::bit_cast<Number>(b));
  }

  template <class V>
  static void emit(size_t n, const States& states, const Outcome& outcome) noexcept {
    OPLANE_KEEP_ROLLED
    for (size_t i = 0; i < n; ++i) {
      const auto product = std::bit_cast<Number>(FoldLoops<ComplexProduct, V>::load(states, i));
      simd::store(outcome.values + i * sizeof(Input), product.rounded());
    }
  }
};

using Int32Product = Accumulate<Multiplying, int32_t, int64_t>;

// The product of a block of vectors, if their factors are so small that it fits their lanes. Those
// of a long product mostly are, or else it would wrap.
[[gnu::always_inline]] inline bool multiply_small(const std::byte* first, size_t stride,
                                                  Vec<int32_t>& product) {
  static_assert(3 * kBlockRows < 32, "each factor has up to 3 bits");
  const auto factor = [&](size_t i) { return Vec<int32_t>::load(first + i * stride); };
  product = tree_of_rows(kBlockRows, factor, std::multiplies<>{});
  const auto size = [&](size_t i) { return simd::abs(factor(i)); };
  return !simd::any((tree_of_rows(kBlockRows, size, std::bit_or<>{}) & ~7) != 0);
}

[[gnu::flatten]] void multiply_columns(const Tile& tile, const States& states) noexcept {
  using Products = Vec<int64_t>;
  constexpr size_t kLanes = Vec<int32_t>::kLanes;
  OPLANE_KEEP_ROLLED
  for (size_t row = 0; row < tile.rows; row += kBlockRows) {
    Tile block = tile;
    block.data += row * tile.row_bytes;
    block.rows = std::min(kBlockRows, tile.rows - row);
    block.resumes |= row != 0;
    std::byte* totals = states.data;
    Vec<int32_t> product;
    OPLANE_KEEP_ROLLED
    while (block.resumes && block.rows == kBlockRows && block.columns >= kLanes &&
           multiply_small(block.data, block.row_bytes, product)) {
      (Products::load(totals) * widen_low(product)).store(totals);
      totals += sizeof(Products);
      (Products::load(totals) * widen_high(product)).store(totals);
      totals += sizeof(Products);
      block.data += sizeof product;
      block.columns -= kLanes;
    }
    if (block.columns == 0) continue;
    FoldLoops<Int32Product, Products>::across(Tile(block), {totals, states.plane_bytes});
  }
}

// SIMD128 takes seven instructions to multiply two pairs of int64, so a row goes faster without it.
[[gnu::flatten]] void multiply_rows(const Tile& tile, const States& states) noexcept {
  constexpr size_t kChains = 4;
  if (tile.columns == 3) return reduction<Int32Product, int64_t>().ai_core.along(tile, states);
  OPLANE_KEEP_ROLLED
  for (size_t row = 0; row < tile.rows; ++row) {
    const auto* factor = reinterpret_cast<const int32_t*>(tile.data + row * tile.row_bytes);
    const auto widened = [&](size_t i) { return static_cast<uint64_t>(int64_t{factor[i]}); };
    std::array<uint64_t, kChains> products = {1, 1, 1, 1};
    size_t left = tile.columns;
    constexpr size_t kBlock = kBlockRows * kChains;
    Vec<int32_t> small;
    OPLANE_KEEP_ROLLED
    while (left >= kBlock &&
           multiply_small(reinterpret_cast<const std::byte*>(factor), sizeof small, small)) {
      unrolled<kChains>([&](size_t i) { products[i] *= static_cast<uint64_t>(int64_t{small[i]}); });
      left -= kBlock;
      factor += kBlock;
    }
    OPLANE_KEEP_ROLLED
    for (; left >= 2 * kChains; left -= 2 * kChains, factor += 2 * kChains) {
      unrolled<2 * kChains>([&](size_t i) { products[i % kChains] *= widened(i); });
    }
    uint64_t product = (products[0] * products[1]) * (products[2] * products[3]);
    OPLANE_KEEP_ROLLED
    for (size_t i = 0; i < left; ++i) product *= widened(i);
    simd::store(states.data + row * sizeof product, product);
  }
}

constexpr ReduceKernel int32_product() {
  ReduceKernel kernel = reduction<Int32Product, int64_t>();
  kernel.ai_core.along = multiply_rows;
  kernel.ai_core.across = multiply_columns;
  return kernel;
}

constexpr ReduceKernel kProducts[] = {
    int32_product(),
    scalar_reduction<Accumulate<Multiplying, int64_t>>(),
    block_reduction<Product<float>, double>(),
    block_reduction<Product<double>>(),
    scalar_reduction<ComplexProduct>(),
};

}  // namespace

constinit const ReduceKernels kProduct = kProducts;

}  // namespace oplane::kernels
