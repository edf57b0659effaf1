// The stages that Fourier transforms are put together from. All of them work on cells: a cell is
// the real parts and then the imaginary parts of one complex number per lane, so cells of one lane
// are ordinary complex numbers. Unless a stage says so, its source and target do not overlap.
#pragma once

#include "kernels/kernel.h"

namespace oplane::kernels {

// A length with a larger prime factor is cheaper as a convolution.
inline constexpr size_t kLargestRadix = 127;

// One pass of Stockham's self-sorting algorithm. It splits each of some interleaved signals into
// `radix` signals of `length` cells. The radix is 4 or odd, or 2 or 8 when `length` is 1.
struct FourierPass {
  using Function = void (*)(const FourierPass& pass, const std::byte* from, std::byte* to) noexcept;

  size_t radix;
  size_t length;
  size_t signals;
  // Complex numbers. With w(n) = exp(-2 pi i / n): w(length * radix)^(k * p) for each k below
  // `length` and p from 1 below `radix`. For a radix that `is_dear` there follow w(radix)^(p * q)
  // and w(radix)^(p * (q + 1)), for each odd q and within it each p, both from 1 to `radix` / 2.
  const std::byte* twiddles;
  // The butterflies to do, of `length * signals`. Only a radix that `is_dear` may do just some.
  size_t first;
  size_t last;

  // The cost of a point grows with such a radix.
  bool is_dear() const { return radix > 5 && radix % 2 == 1; }
};

// to[k] = from[k * step] * factors[k] for k below `n`, where `step` is 1 or -1. The factors are
// complex numbers.
using ModulateFunction = void (*)(size_t n, const std::byte* factors, const std::byte* from,
                                  ptrdiff_t step, std::byte* to) noexcept;

// The stages that treat all lanes alike.
struct LaneStages {
  size_t lanes;
  size_t cell_bytes;
  FourierPass::Function (*function_of)(const FourierPass& pass);
  // Swaps cells k and n - k, which makes a transform its inverse.
  void (*mirror)(size_t n, std::byte* cells) noexcept;
  // Turns the transform of 2n reals, taken as n complex numbers, into the n + 1 bins of their own,
  // in place if need be. With `inverse`, turns n + 1 bins into the n cells whose forward transform
  // is the reals. `twiddles` holds -i w(2n)^k for k up to n / 2.
  void (*untangle)(size_t n, const std::byte* twiddles, bool inverse, const std::byte* from,
                   std::byte* to) noexcept;
  // Adds `n` real numbers, not cells, to those at `to`.
  void (*accumulate)(size_t n, const std::byte* from, std::byte* to) noexcept;
  // Multiplies `n` real numbers in place, and tells whether all of them are then finite.
  bool (*rescale)(size_t n, double factor, std::byte* numbers) noexcept;
  ModulateFunction modulate;
};

// The stages that spread one signal over the lanes, each lane taking every few samples, and join
// the lanes' transforms. `n` counts cells, and is at least twice the number of lanes in a join
// or a split.
struct SpreadStages {
  // Complex numbers to cells, each from neighbours that lie `step` bytes after those of the last.
  // Real numbers need no such stage: as they lie, they are cells.
  void (*spread)(size_t n, const std::byte* from, size_t step, std::byte* to) noexcept;
  // Cells to complex numbers, with these steps in bytes. Each is multiplied by its cell of
  // `twiddles`, if there are any.
  void (*collect)(size_t n, const std::byte* cells, const std::byte* twiddles, std::byte* to,
                  size_t cell_step, size_t lane_step) noexcept;
  // For complex numbers, not cells.
  ModulateFunction modulate;
  // For a complex signal of length N. Lane l of twiddle cell k holds w(N)^(k * l). With `inverse`
  // it holds the conjugate, and the cell after `cells` is scratch.
  void (*join)(size_t n, const std::byte* twiddles, bool inverse, std::byte* cells,
               std::byte* to) noexcept;
  // For a real one, which takes `cells` and one more as its scratch. With u = w(2n)^k, each k up to
  // n / 2 has a complex number in `tangents` whose real part is Re u / (1 - Im u), and two twiddle
  // cells whose lanes l hold w(N)^(k * l) (u - i) / 2 and w(N)^((n - k) * l) (1 - i / u) / 2.
  void (*join_real)(size_t n, const std::byte* twiddles, const std::byte* tangents,
                    std::byte* cells, std::byte* to) noexcept;
  // Turns bins into the cells whose forward transform is the real signal; it writes one more cell.
  // The tables are those of `join_real`, with the twiddles conjugated and doubled.
  void (*split_real)(size_t n, const std::byte* twiddles, const std::byte* tangents,
                     const std::byte* from, std::byte* cells) noexcept;
};

// `part` is float32 or float64. The AI CPU's stages have one lane.
const LaneStages& lane_stages(DType part, Engine engine);
const SpreadStages& spread_stages(DType part);

// Brings `bytes` into the cache in order, which is quicker than in the order that a pass wants
// them.
void warm(const std::byte* from, size_t bytes) noexcept;

}  // namespace oplane::kernels
