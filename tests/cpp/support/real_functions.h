// The inexact functions of one real argument, as the accuracy tests and ulp_sweep enumerate them.
#pragma once

#include <vector>

#include "core/dims.h"
#include "support/c_library.h"
#include "support/stated_bound.h"

namespace oplane::test {

struct RealFunction {
  const char* name;
  const MapKernel* float32;
  const MapKernel* float64;
  double max_ulp;                  // For those two. Half types are always held to 1.
  const LibraryFunction* library;  // May be null.

  // The reference for narrower dtypes: the C library's values, or else those of its own float64
  // kernel, which the fixtures hold to mpmath's.
  std::vector<double> in_double(std::vector<double> values) const {
    if (library != nullptr) {
      for (double& value : values) value = library->in_double(value);
      return values;
    }
    const size_t count = values.size();
    values.resize(round_up(count, kBatch));
    auto* const bytes = reinterpret_cast<std::byte*>(values.data());
    const Source source = Source::run(bytes);
    float64->ai_cpu(values.size(), &source, bytes);
    values.resize(count);
    return values;
  }
};

inline std::vector<RealFunction> real_functions() {
  std::vector<RealFunction> functions;
  for (const Primitive* primitive : kernels::kEveryPrimitive) {
    const RealFunction function = {.name = primitive->name,
                                   .float32 = primitive->find(DType::kFloat32, DType::kFloat32),
                                   .float64 = primitive->find(DType::kFloat64, DType::kFloat64),
                                   .max_ulp = stated_bound(*primitive),
                                   .library = find_in_library(primitive->name)};
    if (function.float32 == nullptr || function.float64 == nullptr) continue;
    if (function.float32->arity == 1 && function.max_ulp > 0) functions.push_back(function);
  }
  return functions;
}

}  // namespace oplane::test
