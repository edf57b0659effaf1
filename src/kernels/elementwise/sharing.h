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

// All eight integer dtypes, from the unsigned ones in order of width.
constexpr auto with_signed(const std::array<MapKernel, 4>& rows) {
  return join(rows,
              std::array{relabelled(rows[0], DType::kInt8), relabelled(rows[1], DType::kInt16),
                         relabelled(rows[2], DType::kInt32), relabelled(rows[3], DType::kInt64)});
}

// For a formula that gives the same bits signed and unsigned.
template <class Formula>
inline constexpr auto signless_table = with_signed(table<Formula, UnsignedIntegers>);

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
