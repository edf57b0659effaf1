// What the executor may assume of a kernel. No kernel fails, allocates, or touches a byte outside
// its operands. Operands are aligned to their component type only.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

#include "core/dtype.h"

namespace oplane {

enum class Engine : uint8_t {
  kAiCore,  // SIMD128
  kAiCpu,   // scalar
};

// Map kernels work in whole batches, so each is one loop. The driver takes the ragged end through
// that same loop, which is why a result never depends on its position.
inline constexpr size_t kBatch = 16;
inline constexpr size_t kMaxArity = 5;

// An input of a map kernel: a dense run, or one value repeated over a batch that is read again and
// again. The mask spares every kernel its vector-scalar and scalar-vector variants.
struct Source {
  const std::byte* data;
  size_t offset_mask;

  static Source run(const std::byte* data) { return {data, ~size_t{0}}; }
  static Source repeated(const std::byte* batch) { return {batch, 0}; }

  bool is_repeated() const { return offset_mask == 0; }
  const std::byte* at(size_t byte_offset) const { return data + (byte_offset & offset_mask); }
};

// `n` is a positive multiple of kBatch. `out` may equal an input of the same width, but never
// partly overlaps one. Any non-zero byte of a bool input is true; a bool output is 0 or 1.
using MapFunction = void (*)(size_t n, const Source* in, std::byte* out) noexcept;

// One formula at one compute type.
struct MapKernel {
  DType compute;
  DType result;
  uint8_t arity;
  // The first input is bool, whatever the compute type.
  bool first_is_condition;
  MapFunction ai_core;  // Null where vectors do not win.
  MapFunction ai_cpu;

  // The AI CPU's stands in for one that the AI Core lacks.
  MapFunction function_for(Engine engine) const {
    return engine == Engine::kAiCore && ai_core != nullptr ? ai_core : ai_cpu;
  }
};

// What an elementwise node computes. Its kernels take the same inputs in different dtypes.
struct Primitive {
  const char* name;
  std::span<const MapKernel> kernels;
  // For one of a few instructions: the AI Core kernels' formula in postfix, such as "a b max",
  // which lets it join an emitted loop. It must give their bits. executor/emit/words.h lists the
  // words.
  const char* recipe = nullptr;
  const char* float_recipe = recipe;

  // Null if there is none.
  const MapKernel* find(DType compute, DType result) const {
    for (const MapKernel& kernel : kernels) {
      if (kernel.compute == compute && kernel.result == result) return &kernel;
    }
    return nullptr;
  }
};

// Rows of elements. Strides count bytes and may be negative or zero.
template <class Byte>
struct Plane {
  Byte* data;
  ptrdiff_t row_stride;
  ptrdiff_t column_stride;
};

// Copies rows x columns elements, both counts positive, between planes that share no element.
using CopyFunction = void (*)(size_t rows, size_t columns, const Plane<const std::byte>& from,
                              const Plane<std::byte>& to) noexcept;

// Packs the values whose mask byte is not zero into `out`, in order, and returns their count.
// Nothing after the last of them changes. `n` is any count, and `out` overlaps no input.
using CompactFunction = size_t (*)(size_t n, const std::byte* values, const std::byte* mask,
                                   std::byte* out) noexcept;

}  // namespace oplane
