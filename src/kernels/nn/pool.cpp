// A window is folded in two passes: its rows into one line, and then along that line. So a window
// of k by k costs about 2k steps.
#include "kernels/nn/pool.h"

#include <cmath>
#include <utility>

#include "kernels/layout/copy_job.h"
#include "kernels/linalg/units.h"
#include "kernels/unroll.h"

namespace oplane::kernels {
namespace {

constexpr size_t kVectors = 4;

// Whether a line holds the padding too, so that neighbouring windows can share a vector.
bool is_regular(const Axis& axis) {
  constexpr int64_t kMostPadding = 1024;
  return !axis.is_adaptive && axis.stride <= 2 && axis.before <= kMostPadding &&
         axis.extent() <= axis.size + 2 * kMostPadding;
}

// Each window on its own, as PyTorch does it: the first of equals wins, and the last NaN.
template <class T>
[[gnu::noinline]] void greatest_one_by_one(const PoolTile& tile) noexcept {
  const auto& [z, y, x] = *tile.axes;
  const Span deep = z.span(static_cast<int64_t>(tile.depth));
  OPLANE_KEEP_ROLLED
  for (size_t result = 0; result < tile.rows * tile.columns; ++result) {
    const size_t down = tile.top + result / tile.columns;
    const size_t across = tile.left + result % tile.columns;
    const Span high = y.span(static_cast<int64_t>(down));
    const Span wide = x.span(static_cast<int64_t>(across));
    T best = -simd::Limits<T>::infinity();
    int64_t index = (deep.first * y.size + high.first) * x.size + wide.first;
    OPLANE_KEEP_ROLLED
    for (int64_t i = 0, at_z = deep.first; i < int64_t{deep.count}; ++i, at_z += z.dilation) {
      OPLANE_KEEP_ROLLED
      for (int64_t j = 0, at_y = high.first; j < int64_t{high.count}; ++j, at_y += y.dilation) {
        const auto* row =
            reinterpret_cast<const T*>(tile.in + at_z * tile.depth_stride + at_y * tile.row_stride);
        const int64_t row_start = (at_z * y.size + at_y) * x.size;
        OPLANE_KEEP_ROLLED
        for (int64_t k = 0, at = wide.first; k < int64_t{wide.count}; ++k, at += x.dilation) {
          const bool wins = !(row[at] <= best) && (!std::isnan(best) || std::isnan(row[at]));
          index = wins ? row_start + at : index;
          best = wins ? row[at] : best;
        }
      }
    }
    simd::store(tile.out + result * sizeof(T), best);
    if (tile.indices != nullptr) tile.indices[result] = index;
  }
}

template <class T, bool kIsSum, bool kHasVectors>
class Pool {
  using V = Vec<T>;
  static constexpr T kIdentity = kIsSum ? 0 : -simd::Limits<T>::infinity();
  static constexpr auto kWidth = static_cast<ptrdiff_t>(sizeof(T));

 public:
  static void run(const PoolTile& tile) noexcept {
    const Axis& x = (*tile.axes)[2];
    const auto left = static_cast<int64_t>(tile.left);
    const int64_t right = left + static_cast<int64_t>(tile.columns) - 1;
    const bool is_padded = kHasVectors && is_regular(x);
    // The line starts at `origin`, and has the input from `first` to `end`.
    const int64_t origin =
        is_padded ? x.position(left)
                  : std::max<int64_t>(x.is_adaptive ? x.span(left).first : x.position(left), 0);
    const int64_t reach = x.is_adaptive ? x.span(right).first + int64_t{x.span(right).count}
                                        : x.position(right) + x.extent();
    const int64_t first = std::max<int64_t>(origin, 0);
    const int64_t end = std::min(reach, x.size);
    const size_t pitch = line_length(x, tile.columns);
    T* const lines = reinterpret_cast<T*>(tile.lines);

    if (!fold_rows(tile, first, end, lines + (first - origin), pitch)) {
      return greatest_one_by_one<T>(tile);
    }
    if constexpr (kHasVectors) {
      if (is_padded) {
        pad(lines, pitch, tile.rows, 0, first - origin);
        pad(lines, pitch, tile.rows, end - origin, reach - origin);
        return (x.stride == 1 ? fold_lines<1> : fold_lines<2>)(tile, pitch);
      }
    }
    fold_spans(tile, origin, pitch);
  }

 private:
  // A maximum may lose a NaN.
  template <class Lanes>
  static Lanes join(Lanes a, Lanes b) {
    return kIsSum ? a + b : simd::max(a, b);
  }

  // Returns false if a NaN may have been lost.
  [[gnu::noinline, gnu::flatten]] static bool fold_rows(const PoolTile& tile, int64_t first,
                                                        int64_t end, T* line, size_t pitch) {
    const auto bytes = static_cast<ptrdiff_t>(end - first) * kWidth;
    if constexpr (kHasVectors) {
      if (bytes >= ptrdiff_t{kVectors * sizeof(V)}) {
        return fold_rows_by<Many<T>, kVectors>(tile, first, bytes, line, pitch);
      }
    }
    return fold_rows_by<One<T>, 1>(tile, first, bytes, line, pitch);
  }

  template <class Unit, size_t kUnits>
  static bool fold_rows_by(const PoolTile& tile, int64_t first, ptrdiff_t bytes, T* line,
                           size_t pitch) {
    using Lanes = typename Unit::Lanes;
    const Axis y = (*tile.axes)[1];
    const Span deep = (*tile.axes)[0].span(static_cast<int64_t>(tile.depth));
    const auto depth_step = static_cast<ptrdiff_t>(tile.depth_stride * (*tile.axes)[0].dilation);
    const auto row_step = static_cast<ptrdiff_t>(tile.row_stride * y.dilation);
    const std::byte* const plane = tile.in + deep.first * tile.depth_stride + first * kWidth;
    // Of all that is read. It is NaN if any of that is.
    Lanes total{};
    OPLANE_KEEP_ROLLED
    for (size_t row = tile.top, last = row + tile.rows; row < last; ++row, line += pitch) {
      const Span high = y.span(static_cast<int64_t>(row));
      const std::byte* const corner = plane + high.first * tile.row_stride;
      cover(bytes, kUnits * Unit::kBytes, [&](ptrdiff_t at) {
        std::array<Lanes, kUnits> folded;
        folded.fill(kIdentity);
        OPLANE_KEEP_ROLLED
        for (size_t layer = 0; layer < deep.count; ++layer) {
          const std::byte* from = corner + at + times(layer, depth_step);
          OPLANE_KEEP_ROLLED
          for (size_t left = high.count; left != 0; --left, from += row_step) {
            Lanes sum = -Lanes{};
            unrolled<kUnits>([&](size_t i) {
              const Lanes value = Unit::load(from + i * Unit::kBytes);
              folded[i] = join(folded[i], value);
              sum += value;
            });
            total += sum;
          }
        }
        unrolled<kUnits>([&](size_t i) {
          Unit::store(reinterpret_cast<std::byte*>(line) + at + i * Unit::kBytes, folded[i]);
        });
      });
    }
    return kIsSum || !simd::any(simd::isnan(total));
  }

  static void pad(T* line, size_t pitch, size_t rows, int64_t begin, int64_t end) {
    OPLANE_KEEP_ROLLED
    for (auto column = static_cast<size_t>(begin); column < static_cast<size_t>(end); ++column) {
      OPLANE_KEEP_ROLLED
      for (size_t row = 0; row < rows; ++row) line[row * pitch + column] = kIdentity;
    }
  }

  template <size_t kStride>
  [[gnu::flatten]] static void fold_lines(const PoolTile& tile, size_t pitch) {
    const auto step = static_cast<size_t>((*tile.axes)[2].dilation) * sizeof(T);
    const auto taps = static_cast<size_t>((*tile.axes)[2].taps);
    const size_t bytes = tile.columns * sizeof(T);
    const auto load = [](const std::byte* from, size_t i) {
      const V low = V::load(from + i * kStride * sizeof(V));
      return kStride == 1 ? low : even_lanes(low, V::load(from + (2 * i + 1) * sizeof(V)));
    };
    const std::byte* line = tile.lines;
    std::byte* out = tile.out;
    OPLANE_KEEP_ROLLED
    for (size_t rows = tile.rows; rows != 0; --rows, line += pitch * sizeof(T), out += bytes) {
      OPLANE_KEEP_ROLLED
      for (size_t at = 0; at < bytes; at += kVectors * sizeof(V)) {
        const std::byte* from = line + kStride * at;
        std::array<V, kVectors> folded;
        unrolled<kVectors>([&](size_t i) { folded[i] = load(from, i); });
        OPLANE_KEEP_ROLLED
        for (size_t left = taps - 1; left != 0; --left) {
          from += step;
          unrolled<kVectors>([&](size_t i) { folded[i] = join(folded[i], load(from, i)); });
        }
        unrolled<kVectors>([&](size_t i) { folded[i].store(out + at + i * sizeof(V)); });
      }
    }
  }

  static void fold_spans(const PoolTile& tile, int64_t origin, size_t pitch) {
    const Axis& x = (*tile.axes)[2];
    const auto step = static_cast<size_t>(x.dilation);
    OPLANE_KEEP_ROLLED
    for (size_t column = 0; column < tile.columns; ++column) {
      const size_t across = tile.left + column;
      const Span wide = x.span(static_cast<int64_t>(across));
      const T* line = reinterpret_cast<const T*>(tile.lines) + (wide.first - origin);
      OPLANE_KEEP_ROLLED
      for (size_t row = 0; row < tile.rows; ++row, line += pitch) {
        T folded = kIdentity;
        OPLANE_KEEP_ROLLED
        for (size_t tap = 0; tap < wide.count; ++tap) folded = join(folded, line[tap * step]);
        simd::store(tile.out + (row * tile.columns + column) * sizeof(T), folded);
      }
    }
  }
};

// Whether a plane is halved by windows of 2 or 3 a side, as in most networks.
bool halves(const Axes& axes) {
  const auto& [z, y, x] = axes;
  const auto is_small = [](const Axis& axis) {
    return axis.dilation == 1 && axis.taps >= 2 && axis.taps <= 3;
  };
  return z.size == 1 && z.taps == 1 && is_small(y) && is_small(x) && x.stride == 2 &&
         x.before <= x.taps - 2;
}

// Such float32 windows take one pass, which overlaps the wait for memory. Each has a pair of
// columns of its own, and with kTaps of 3 also the column before. Returns false if a NaN may have
// been lost.
template <size_t kTaps>
[[gnu::noinline, gnu::flatten]] bool halve(const PoolTile& tile, size_t first_pair, size_t pairs) {
  using V = Vec<float>;
  constexpr float kLowest = -simd::Limits<V>::infinity();
  const Axis y = (*tile.axes)[1];
  const auto size = static_cast<size_t>((*tile.axes)[2].size);
  const size_t columns = tile.columns;
  auto* out = reinterpret_cast<float*>(tile.out);
  V total{};
  OPLANE_KEEP_ROLLED
  for (size_t row = tile.top, last = row + tile.rows; row < last; ++row, out += columns) {
    // A row that lies in the padding gives way to its neighbour.
    std::array<const float*, 3> rows;
    unrolled<3>([&](size_t i) {
      const int64_t at = y.position(static_cast<int64_t>(row), std::min<int64_t>(i, y.taps - 1));
      rows[i] = reinterpret_cast<const float*>(tile.in + std::clamp<int64_t>(at, 0, y.size - 1) *
                                                             tile.row_stride);
    });
    const auto greatest = [&](const auto& load) {
      const V a = load(rows[0]);
      const V b = load(rows[1]);
      const V c = load(rows[2]);
      total += a + b + c;
      return simd::max(simd::max(a, b), c);
    };
    // In every lane. The position before the first has wrapped around.
    const auto column = [&](size_t x) {
      if (x >= size) return V::splat(kLowest);
      return greatest([&](const float* line) { return V::splat(line[x]); });
    };
    const auto take = [&](size_t begin, size_t end) {
      size_t x = first_pair + 2 * begin;
      V before = kTaps == 3 ? column(x - 1) : V{};
      OPLANE_KEEP_ROLLED
      for (float* to = out + begin; to != out + end; to += V::kLanes, x += 2 * V::kLanes) {
        const V low = greatest([&](const float* line) { return V::load(line + x); });
        const V high = greatest([&](const float* line) { return V::load(line + x + V::kLanes); });
        const V odd = odd_lanes(low, high);
        V best = simd::max(even_lanes(low, high), odd);
        if (kTaps == 3)
          best = simd::max(best, simd::shuffle<3, 4, 5, 6>(std::exchange(before, odd), odd));
        best.store(to);
      }
    };
    take(0, pairs - pairs % V::kLanes);
    if (pairs % V::kLanes != 0) take(pairs - V::kLanes, pairs);
    if (pairs == columns) continue;
    const size_t x = first_pair + 2 * pairs;
    out[pairs] = simd::max(column(x), column(kTaps == 3 ? x - 1 : x))[0];
  }
  return !simd::any(simd::isnan(total));
}

void greatest_of_floats(const PoolTile& tile) noexcept {
  const Axis& x = (*tile.axes)[2];
  const int64_t first_pair = x.position(static_cast<int64_t>(tile.left), x.taps - 2);
  const auto pairs =
      static_cast<size_t>(std::clamp<int64_t>((x.size - first_pair) / 2, 0, tile.columns));
  if (!halves(*tile.axes) || pairs < Vec<float>::kLanes) return Pool<float, false, true>::run(tile);
  if (!(x.taps == 2 ? halve<2> : halve<3>)(tile, static_cast<size_t>(first_pair), pairs)) {
    greatest_one_by_one<float>(tile);
  }
}

template <class T>
PoolFunction sums(Engine engine) {
  return engine == Engine::kAiCore ? Pool<T, true, true>::run : Pool<T, true, false>::run;
}

}  // namespace

size_t line_length(const Axis& axis, size_t columns) {
  const auto count = static_cast<int64_t>(columns);
  if (axis.is_adaptive) return static_cast<size_t>(count * axis.size / axis.windows + 2);
  // The last vectors of a regular line hold windows that are not wanted.
  const int64_t length = (count + int64_t{kBatch}) * axis.stride + axis.extent();
  return static_cast<size_t>(is_regular(axis) ? round_up<int64_t>(length, kVectors)
                                              : std::min(length, axis.size));
}

PoolFunction window_sums(DType dtype, Engine engine) {
  return dtype == DType::kFloat32 ? sums<float>(engine) : sums<double>(engine);
}

PoolFunction window_maxima(DType dtype, Engine engine) {
  if (engine == Engine::kAiCore) {
    return dtype == DType::kFloat32 ? greatest_of_floats : Pool<double, false, true>::run;
  }
  return dtype == DType::kFloat32 ? greatest_one_by_one<float> : greatest_one_by_one<double>;
}

}  // namespace oplane::kernels
