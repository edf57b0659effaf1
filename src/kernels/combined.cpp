#include "kernels/combined.h"

#include <functional>

#include "kernels/elementwise/arithmetic.h"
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

}  // namespace

MapFunction combined(MapFunction first, MapFunction second, size_t position) {
  const auto single = [](const MapKernels& kernels) {
    return std::ranges::find(kernels, DType::kFloat32, &MapKernel::compute)->ai_core;
  };
  const MapFunction add = single(kAdd);
  const MapFunction sub = single(kSub);
  const MapFunction mul = single(kMul);
  const MapFunction div = single(kDiv);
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
  };
  for (const auto& [before, after, both] : combinations) {
    if (before == first && after == second) return both;
  }
  return nullptr;
}

}  // namespace oplane::kernels
