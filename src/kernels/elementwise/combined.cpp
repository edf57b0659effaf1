#include "kernels/elementwise/combined.h"

#include <functional>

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

struct Combination {
  Opcodes run;
  MapFunction function;
};

using enum Opcode;

// Scaling and shifting, normalising, and two steps of Horner's rule. A longer run is found only if
// each of its beginnings is here too.
constexpr Combination kCombinations[] = {
    {{kAdd, kAdd}, kChain<Add, Add>},
    {{kAdd, kMul}, kChain<Add, Mul>},
    {{kSub, kMul}, kChain<Sub, Mul>},
    {{kSub, kDiv}, kChain<Sub, Div>},
    {{kMul, kAdd}, kChain<Mul, Add>},
    {{kMul, kSub}, kChain<Mul, Sub>},
    {{kMul, kMul}, kChain<Mul, Mul>},
    {{kDiv, kSub}, kChain<Div, Sub>},
    {{kDiv, kSub, kDiv}, kChain<Div, Sub, Div>},
    {{kMul, kAdd, kMul}, kChain<Mul, Add, Mul>},
    {{kMul, kAdd, kMul, kAdd}, kChain<Mul, Add, Mul, Add>},
    {{kCast, kMul}, from_bytes<Chain<Mul>, 0>},
    {{kCast, kMul, kAdd}, from_bytes<Chain<Mul, Add>, 0, 1>},
};

}  // namespace

MapFunction combined(const Opcodes& run) {
  const auto* const found = std::ranges::find(kCombinations, run, &Combination::run);
  return found != std::end(kCombinations) ? found->function : nullptr;
}

}  // namespace oplane::kernels
