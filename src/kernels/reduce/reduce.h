// Reduction kernels. Each folds elements into states, merges states, and turns them into results.
#pragma once

#include "kernels/kernel.h"

namespace oplane::kernels {

// A row of partial results. Each field of a state has a dense plane of its own.
struct States {
  std::byte* data;
  size_t plane_bytes;

  States advanced(size_t bytes) const { return {data + bytes, plane_bytes}; }
};

// Dense rows of elements, at least one of each.
struct Tile {
  const std::byte* data;
  size_t rows;
  size_t columns;
  size_t row_bytes;
  // An element's position is `position + row * row_step + column`. The lowest wins a tie.
  size_t position;
  size_t row_step;
  // The states already hold earlier rows. Splitting a tile this way changes no bits, provided that
  // a kernel which folds blocks gets them whole.
  bool resumes;
};

// Where finished states go. An extreme with an index may lack `values`.
struct Outcome {
  std::byte* values;
  int64_t* indices;
  // Of a mean or a variance.
  double divisor;
  bool takes_root;
  size_t positions_per_index;
  // A kernel with a degree adds its doubts about the results to these; see rescale.h.
  uint8_t* doubts;
};

using FoldFunction = void (*)(const Tile& tile, const States& states) noexcept;

// `along` and `across` give the same bits for shorter rows.
inline constexpr size_t kShortestVectorRow = 16;

// The rows that meet in plain floating-point arithmetic; see block_loops.h.
inline constexpr size_t kBlockRows = 8;

struct ReduceFunctions {
  // One state per row; never resumes, and its rows are adjacent. Null on the AI CPU.
  FoldFunction along;
  // One state per column, taking the rows in order.
  FoldFunction across;
  void (*merge)(size_t n, const States& into, const States& from) noexcept;
  void (*emit)(size_t n, const States& states, const Outcome& outcome) noexcept;
};

// One reduction at one input type.
struct ReduceKernel {
  DType input;
  DType result;
  uint8_t fields;
  uint8_t field_width;
  // The most rows that may be folded in order before rounding errors call for merging pairwise.
  uint16_t leaf_rows;
  // `along` is fast on rows of 3. Other short rows are better transposed for `across`.
  bool folds_triples;
  bool folds_blocks = false;
  // Scaling the elements scales the result by this power. It is 0 where nothing can overflow or
  // underflow before the result does; for the others, see rescale.h.
  uint8_t degree = 0;
  ReduceFunctions ai_core;  // All null where vectors do not win.
  ReduceFunctions ai_cpu;
};

// From the narrowest input to the widest.
using ReduceKernels = std::span<const ReduceKernel>;

extern const ReduceKernels kSum;      // Floats and complex numbers are divided by the divisor.
extern const ReduceKernels kWideSum;  // Of float32, in float64.
extern const ReduceKernels kProduct;
extern const ReduceKernels kNonzeroCount;  // Of int32 or float32, as uint32.
extern const ReduceKernels kVariance;
extern const ReduceKernels kGreatest;
extern const ReduceKernels kLeast;
extern const ReduceKernels kIndexedGreatest;
extern const ReduceKernels kIndexedLeast;

// These leave NaN out. The last two take float32 and give float64, and divide by the count.
extern const ReduceKernels kGreatestNumber;
extern const ReduceKernels kLeastNumber;
extern const ReduceKernels kMeanOfNumbers;
extern const ReduceKernels kVarianceOfNumbers;

}  // namespace oplane::kernels
