// The inexact functions of one real argument. A line here puts a function in the accuracy tests
// and in ulp_sweep.
#pragma once

#include <cmath>
#include <cstdlib>

#include "kernels/elementwise.h"

namespace oplane::test {

struct RealFunction {
  const char* name;
  const MapKernels* kernels;
  double max_ulp;  // For float32 and float64. Half types are always held to 1.
  double (*in_double)(double);
  long double (*in_long_double)(long double);
};

inline constexpr RealFunction kRealFunctions[] = {
    {"log1p", &kernels::kLog1p, 2, ::log1p, ::log1pl},
};

inline const MapKernel& kernel_for(MapKernels table, DType compute) {
  for (const MapKernel& kernel : table) {
    if (kernel.compute == compute) return kernel;
  }
  std::abort();
}

// The AI Core falls back on the AI CPU, as the default platform does.
inline MapFunction function_of(const MapKernel& kernel, Engine engine) {
  return engine == Engine::kAiCore && kernel.ai_core != nullptr ? kernel.ai_core : kernel.ai_cpu;
}

}  // namespace oplane::test
