#include "kernels/elementwise/combined.h"

#include <functional>

#include "kernels/elementwise/arithmetic.h"
#include "kernels/elementwise/cast.h"
#include "kernels/elementwise/convert.h"
#include "kernels/map.h"

namespace oplane::kernels {
namespace {

// Applies each operation in turn to the running result and the next input.
template <class First, class... Rest>
struct Chain {
  template <class V>
  V operator()(V result, V second, std::conditional_t<true, V, Rest>... others) const {
    result = First{}(result, second);
    ((result = Rest{}(result, others)), ...);
    return result;
  }
};

using Add = std::plus<>;
using Sub = std::minus<>;
using Mul = std::multiplies<>;
using Div = std::divides<>;

// Only the AI Core is worth it.
template <class... Operations>
constexpr MapFunction kChain = kernel_of<Chain<Operations...>, float>.ai_core;

// The same after a cast from uint8, which is how pixels arrive. `I` counts the inputs after them.
template <class Formula, size_t... I>
[[gnu::flatten]] void from_bytes(size_t n, const Source* in, std::byte* out) noexcept {
  constexpr size_t kBatchBytes = kBatch * sizeof(float);
  constexpr size_t kVectors = kBatchBytes / simd::kVectorBytes;
  Cursor bytes(in[0], kBatch);
  std::array others{Cursor(in[1 + I], kBatchBytes)...};
  OPLANE_KEEP_ROLLED
  for (; n != 0; n -= kBatch, out += kBatchBytes) {
    std::array<Vec<float>, kVectors> results;
    unrolled<kVectors>([&](size_t v) {
      results[v] = Formula{}(load_as<float, uint8_t>(bytes.data(), v),
                             load_as<float, float>(others[I].data(), v)...);
    });
    unrolled<kVectors>([&](size_t v) { results[v].store(out + v * simd::kVectorBytes); });
    bytes.advance();
    (others[I].advance(), ...);
  }
}

}  // namespace

MapFunction combined(MapFunction first, MapFunction second, size_t position) {
  const auto single = [](const MapKernels& kernels) {
    return std::ranges::find(kernels, DType::kFloat32, &MapKernel::compute)->ai_core;
  };
  const MapFunction add = single(kAdd);
  const MapFunction sub = single(kSub);
  const MapFunction mul = single(kMul);
  const MapFunction div = single(kDiv);
  const MapFunction widen = cast_towards(DType::kUInt8, DType::kFloat32).ai_core;
  if (position != 0 && second != add && second != mul) return nullptr;

  // Scaling and shifting, normalising, and two steps of Horner's rule.
  const MapFunction combinations[][3] = {
      {add, add, kChain<Add, Add>},
      {add, mul, kChain<Add, Mul>},
      {sub, mul, kChain<Sub, Mul>},
      {sub, div, kChain<Sub, Div>},
      {mul, add, kChain<Mul, Add>},
      {mul, sub, kChain<Mul, Sub>},
      {mul, mul, kChain<Mul, Mul>},
      {div, sub, kChain<Div, Sub>},
      {kChain<Div, Sub>, div, kChain<Div, Sub, Div>},
      {kChain<Mul, Add>, mul, kChain<Mul, Add, Mul>},
      {kChain<Mul, Add, Mul>, add, kChain<Mul, Add, Mul, Add>},
      {widen, mul, from_bytes<Chain<Mul>, 0>},
      {from_bytes<Chain<Mul>, 0>, add, from_bytes<Chain<Mul, Add>, 0, 1>},
  };
  for (const auto& [before, after, both] : combinations) {
    if (before == first && after == second) return both;
  }
  return nullptr;
}

}  // namespace oplane::kernels
