// Moving elements to and from the places that indices name.
#pragma once

#include <array>

#include "core/dims.h"
#include "kernels/kernel.h"

namespace oplane::kernels {

// The position of the first of `n` dense int32 or int64 indices outside [0, bound), or else `n`.
size_t find_stray_index(size_t n, const std::byte* indices, size_t width, uint32_t bound,
                        Engine engine);

// For each of the three arrays of a transfer, an address or a distance in bytes.
struct Places {
  // Each index is read as a uint32, which is the low half of an int64.
  uintptr_t index;
  // The array that is indexed, at index 0.
  uintptr_t table;
  // The array that is taken in order.
  uintptr_t plain;

  static Places of(const std::byte* index, const std::byte* table, const std::byte* plain) {
    return {reinterpret_cast<uintptr_t>(index), reinterpret_cast<uintptr_t>(table),
            reinterpret_cast<uintptr_t>(plain)};
  }
  Places moved(const Places& step, size_t times) const {
    return {index + step.index * times, table + step.table * times, plain + step.plain * times};
  }
  bool operator==(const Places&) const = default;
};

struct TableAxis {
  size_t size = 1;
  Places step = {};
};

// Items that each move between `plain` and `table + index * pitch`. There is at least one.
struct Line {
  Places start;
  TableAxis axis;
  uintptr_t pitch;
  size_t item_bytes;
};

using LineFunction = void (*)(const Line&) noexcept;

enum class Transfer : uint8_t {
  kTake,      // plain = table
  kPut,       // table = plain
  kAdd,       // table += plain, which for bool is "or"
  kMultiply,  // table *= plain, in a dtype that `combining_dtype` gives
  kGreatest,  // The greater of the two, or a NaN, in float32, float64, int64 or uint64
  kLeast,     // Likewise
};

constexpr DType combining_dtype(DType dtype) {
  if (!kIntegral.contains(dtype)) return compute_type_of(dtype);
  return width_of(dtype) < 4 ? DType::kInt32 : dtype;
}

// An item is one element, or for kTake any number of them.
LineFunction line_function(Transfer transfer, DType dtype, size_t item_bytes, Engine engine);

// Cuts a transfer of any rank into tiles of long lines. Going through the tiles in order visits
// the items that may share a place in row-major order, which decides between equal indices.
class Tiling {
 public:
  // No axis is empty, and the last is the innermost.
  Tiling(Transfer transfer, DType dtype, Engine engine, const Places& start, uintptr_t pitch,
         std::span<const TableAxis> axes);

  size_t tiles() const { return tiles_; }
  void run(size_t first, size_t last) const noexcept;

 private:
  LineFunction function_;
  Line line_;
  // Columns, rows, and then the axes that a tile does not span.
  std::array<TableAxis, kMaxRank> axes_;
  size_t rank_ = 0;
  size_t tile_columns_;
  size_t tile_rows_;
  size_t tiles_;
};

}  // namespace oplane::kernels
