// Tables in which several dtypes share one loop.
#pragma once

#include "kernels/map.h"

namespace oplane::kernels {

// The same loops for another dtype of the same width.
constexpr MapKernel relabelled(MapKernel kernel, DType dtype) {
  if (kernel.result == kernel.compute) kernel.result = dtype;
  kernel.compute = dtype;
  return kernel;
}

// All eight integer dtypes, for a formula that gives the same bits signed and unsigned.
template <class Formula>
inline constexpr auto signless_table =
    join(table<Formula, UnsignedIntegers>,
         std::array{relabelled(kernel_of<Formula, uint8_t>, DType::kInt8),
                    relabelled(kernel_of<Formula, uint16_t>, DType::kInt16),
                    relabelled(kernel_of<Formula, uint32_t>, DType::kInt32),
                    relabelled(kernel_of<Formula, uint64_t>, DType::kInt64)});

template <MapFunction kLoop, size_t kParts>
void over_parts(size_t n, const Source* in, std::byte* out) noexcept {
  kLoop(n * kParts, in, out);
}

// For a formula that treats each Part of a T alike: the vector loop is that of Part. A scalar loop
// cannot be shared, as it would read only the first part of a repeated input.
template <class Formula, class T, class Part>
constexpr std::array<MapKernel, 1> partwise() {
  MapKernel kernel = kernel_of<Formula, T>;
  kernel.ai_core = over_parts<kernel_of<Formula, Part>.ai_core, sizeof(T) / sizeof(Part)>;
  return {kernel};
}

template <class Formula>
inline constexpr auto partwise_complex_table =
    join(partwise<Formula, Complex<float>, float>(), partwise<Formula, Complex<double>, double>());

}  // namespace oplane::kernels
