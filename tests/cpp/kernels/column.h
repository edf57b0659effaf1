// Dense runs of any dtype, read and written through long double by code of the tests' own.
#pragma once

#include <gtest/gtest.h>

#include <limits>

#include "kernels/kernel.h"
#include "support/guarded_buffer.h"

namespace oplane::test {

using Wide = long double;
static_assert(std::numeric_limits<Wide>::digits >= 64, "must hold every 64-bit integer");

inline constexpr Wide kInfinity = std::numeric_limits<Wide>::infinity();
inline constexpr Wide kNan = std::numeric_limits<Wide>::quiet_NaN();
inline constexpr Engine kEngines[] = {Engine::kAiCore, Engine::kAiCpu};

inline const char* name_of(Engine engine) {
  return engine == Engine::kAiCore ? "AI Core" : "AI CPU";
}
using oplane::name_of;

struct Number {
  Wide re;
  Wide im = 0;
};

struct Column {
  DType dtype;
  Bytes bytes = {};

  size_t size() const { return bytes.size() / width_of(dtype); }
  Number operator[](size_t index) const;
  std::vector<Number> values() const;
  Column slice(size_t start, size_t count) const;

  // Rounds to nearest even for a float dtype. Truncates and saturates for an integer dtype.
  void push(Number value);
  // Appends the low bytes of `bits`: an element, or one part of a complex element.
  void push_bits(uint64_t bits);
  void push_from(const Column& other, size_t index);
};

Column column_of(DType dtype, const std::vector<Number>& values);

// Every bit pattern of a two-byte dtype.
Column every_value(DType dtype);

// Special values, limits, ties of every narrower format and random values, shuffled by `seed`.
Column samples(DType dtype, uint32_t seed = 0);

Bytes random_bytes(size_t size, uint32_t seed);

// Runs a kernel over columns of one length, padding them to whole batches.
Column map(const MapKernel& kernel, Engine engine, const std::vector<Column>& inputs);

// Follows the route of cast_towards.
Column cast(Column column, DType to, Engine engine);

// The same bits, NaN payloads aside. `inputs`, if given, is quoted on failure.
testing::AssertionResult identical(const Column& got, const Column& expected,
                                   const Column* inputs = nullptr);

// Each part of each element within `max_ulp`.
testing::AssertionResult within(double max_ulp, const Column& got, const std::vector<Number>& exact,
                                const Column& inputs);

}  // namespace oplane::test
