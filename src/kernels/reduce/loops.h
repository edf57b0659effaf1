// Turns a fold into a ReduceKernel. With V a Lane or a Vec of it, a fold declares:
//
//   using Input, Lane;
//   static constexpr size_t kFields, kLeafRows;
//   static State<V> lift(const std::byte* element, Position<V>);
//   static State<V> merge(State<V>, State<V>);
//   static void emit<V>(size_t n, const States&, const Outcome&);
//   static State<V> step(State<V>, const std::byte* element, Position<V>);  // If merging is dear.
#pragma once

#include <algorithm>
#include <array>

#include "kernels/element.h"
#include "kernels/reduce/reduce.h"
#include "kernels/unroll.h"
#include "simd/widening_load.h"

namespace oplane::kernels {

// kLeafRows for folds whose error does not depend on the order.
inline constexpr size_t kExactLeaf = 4096;

template <class V>
using Position = simd::WithLanes<V, simd::UnsignedOfWidth<sizeof(simd::LaneOf<V>)>>;

// Elements of type T in the lanes of V, which may be wider.
template <class V, class T>
V load_into(const std::byte* element) {
  if constexpr (simd::Scalar<V>) {
    return simd::load<T>(element);
  } else if constexpr (sizeof(T) < sizeof(simd::LaneOf<V>)) {
    return simd::load_widened<T>(element);
  } else {
    return V::load(element);
  }
}

template <class Fold, class V>
class FoldLoops {
  using Lane = typename Fold::Lane;
  using State = std::array<V, Fold::kFields>;
  using Scalars = FoldLoops<Fold, Lane>;

  static constexpr size_t kLanes = simd::kLanesOf<V>;
  static constexpr size_t kWidth = sizeof(typename Fold::Input);
  static constexpr bool kHasStep = requires(State state) { Fold::step(state, nullptr, {}); };

 public:
  static constexpr bool kFoldsTriples = kWidth == 4 && Fold::kFields == 1;

  static State load(const States& states, size_t i) {
    State state;
    unrolled<Fold::kFields>([&](size_t field) {
      state[field] = simd::load<V>(states.data + field * states.plane_bytes + i * sizeof(Lane));
    });
    return state;
  }

  static void store(const States& states, size_t i, const State& state) {
    unrolled<Fold::kFields>([&](size_t field) {
      simd::store(states.data + field * states.plane_bytes + i * sizeof(Lane), state[field]);
    });
  }

  static State lift(const std::byte* element, size_t position) {
    return Fold::template lift<V>(element, positions_from(position));
  }

  static State step(const State& state, const std::byte* element, size_t position) {
    return step_at(state, element, positions_from(position));
  }

  [[gnu::noinline, gnu::flatten]] static void along(const Tile& rows, const States& out) noexcept {
    constexpr size_t kTurn = (kHasStep ? 4 : 8) * kLanes;
    const Tile tile = rows;
    const States states = out;
    size_t row = 0;
    if constexpr (kFoldsTriples) {
      if (tile.columns == 3) row = fold_triples(tile, states);
    }
    const std::byte* data = tile.data + row * tile.row_bytes;
    OPLANE_KEEP_ROLLED
    for (; row < tile.rows; ++row, data += tile.row_bytes) {
      const size_t position = tile.position + row * tile.row_step;
      auto total = Scalars::lift(data, position);
      size_t i = 1;
      if (tile.columns >= std::max(kShortestVectorRow, 2 * kLanes)) {
        State even = lift(data, position);
        State odd = lift(data + kLanes * kWidth, position + kLanes);
        OPLANE_KEEP_ROLLED
        for (i = 2 * kLanes; tile.columns - i >= kTurn; i += kTurn) {
          even = step_over<kTurn / 2>(even, data + i * kWidth, position + i);
          odd =
              step_over<kTurn / 2>(odd, data + (i + kTurn / 2) * kWidth, position + i + kTurn / 2);
        }
        OPLANE_KEEP_ROLLED
        for (; tile.columns - i >= 2 * kLanes; i += 2 * kLanes) {
          even = step(even, data + i * kWidth, position + i);
          odd = step(odd, data + (i + kLanes) * kWidth, position + i + kLanes);
        }
        total = merge_lanes(Fold::merge(even, odd));
      }
      OPLANE_KEEP_ROLLED
      for (; i < tile.columns; ++i) total = Scalars::step(total, data + i * kWidth, position + i);
      Scalars::store(states, row, total);
    }
  }

  [[gnu::noinline, gnu::flatten]] static void across(const Tile& rows, const States& out) noexcept {
    constexpr size_t kVectors = kLanes == 1 ? 1 : Fold::kFields == 1 ? 4 : 2;
    Tile tile = rows;
    States states = out;
    OPLANE_KEEP_ROLLED
    for (; tile.columns >= kVectors * kLanes; tile.columns -= kVectors * kLanes) {
      fold_columns<kVectors>(tile, states);
      tile.data += kVectors * kLanes * kWidth;
      tile.position += kVectors * kLanes;
      states.data += kVectors * sizeof(V);
    }
    if constexpr (kLanes > 1) {
      if (tile.columns != 0) Scalars::across(Tile(tile), States(states));
    }
  }

  [[gnu::noinline]] static void merge(size_t n, const States& into, const States& from) noexcept {
    const States earlier = into;
    const States later = from;
    size_t i = 0;
    OPLANE_KEEP_ROLLED
    for (; n - i >= kLanes; i += kLanes) {
      store(earlier, i, Fold::merge(load(earlier, i), load(later, i)));
    }
    if constexpr (kLanes > 1) {
      const size_t done = i * sizeof(Lane);
      if (i != n) Scalars::merge(n - i, earlier.advanced(done), later.advanced(done));
    }
  }

  template <size_t kDistance = kLanes / 2>
  static auto merge_lanes(const State& state) {
    if constexpr (kDistance == 0) {
      std::array<Lane, Fold::kFields> first;
      unrolled<Fold::kFields>([&](size_t field) { first[field] = state[field][0]; });
      return first;
    } else {
      State swapped;
      unrolled<Fold::kFields>([&](size_t field) {
        swapped[field] =
            simd::shuffle_by<[](size_t i) { return i ^ kDistance; }>(state[field], state[field]);
      });
      return merge_lanes<kDistance / 2>(Fold::merge(state, swapped));
    }
  }

 private:
  static Position<V> positions_from(size_t first) {
    using Index = Position<Lane>;
    if constexpr (kLanes == 1) {
      return static_cast<Index>(first);
    } else {
      std::array<Index, kLanes> offsets;
      unrolled<kLanes>([&](size_t lane) { offsets[lane] = static_cast<Index>(lane); });
      return Position<V>::splat(static_cast<Index>(first)) +
             Position<V>::from_raw(simd::hoisted(Position<V>::from_raw(offsets).raw()));
    }
  }

  static State step_at(const State& state, const std::byte* element, Position<V> position) {
    if constexpr (kHasStep) {
      return Fold::step(state, element, position);
    } else {
      return Fold::merge(state, Fold::template lift<V>(element, position));
    }
  }

  static State triple_at(const std::byte* data) {
    return step(step(lift(data, 0), data + kWidth, 0), data + 2 * kWidth, 0);
  }

  // Does rows of 3 four at a time, and returns how many it did.
  static size_t fold_triples(const Tile& tile, const States& states) {
    constexpr size_t kRowBytes = 3 * kWidth;
    const std::byte* data = tile.data;
    size_t row = 0;
    OPLANE_KEEP_ROLLED
    for (; tile.rows - row >= 4; row += 4, data += 4 * kRowBytes) {
      if constexpr (kLanes == 4) {
        // Each lane folds three neighbours, so the first and the last lane hold whole rows.
        const V low = triple_at(data)[0];
        store(states, row, {simd::shuffle<0, 3, 4, 7>(low, triple_at(data + 2 * kRowBytes)[0])});
      } else {
        // The second lane of a pair that starts one element early is the next row.
        unrolled<2>([&](size_t pair) {
          const V first = triple_at(data + 2 * pair * kRowBytes)[0];
          const V second = triple_at(data + (2 * pair + 1) * kRowBytes - kWidth)[0];
          store(states, row + 2 * pair, {simd::shuffle<0, 3>(first, second)});
        });
      }
    }
    return row;
  }

  template <size_t kCount>
  static State tree_of(const std::byte* data) {
    if constexpr (kCount == kLanes) {
      return lift(data, 0);
    } else {
      return Fold::merge(tree_of<kCount / 2>(data),
                         tree_of<kCount / 2>(data + kCount / 2 * kWidth));
    }
  }

  template <size_t kCount>
  static State step_over(State state, const std::byte* data, size_t position) {
    if constexpr (kHasStep) {
      unrolled<kCount / kLanes>([&](size_t vector) {
        state = step(state, data + vector * kLanes * kWidth, position + vector * kLanes);
      });
      return state;
    } else {
      return Fold::merge(state, tree_of<kCount>(data));
    }
  }

  template <size_t kVectors>
  static void fold_columns(const Tile& tile, const States& states) {
    std::array<State, kVectors> totals;
    const std::byte* data = tile.data;
    size_t position = tile.position;
    size_t rows = tile.rows;
    if (tile.resumes) {
      unrolled<kVectors>([&](size_t v) { totals[v] = load(states, v * kLanes); });
    } else {
      unrolled<kVectors>(
          [&](size_t v) { totals[v] = lift(data + v * kLanes * kWidth, position + v * kLanes); });
      data += tile.row_bytes;
      position += tile.row_step;
      --rows;
    }
    OPLANE_KEEP_ROLLED
    for (; rows != 0; --rows, data += tile.row_bytes, position += tile.row_step) {
      unrolled<kVectors>([&](size_t v) {
        totals[v] = step(totals[v], data + v * kLanes * kWidth, position + v * kLanes);
      });
    }
    unrolled<kVectors>([&](size_t v) { store(states, v * kLanes, totals[v]); });
  }
};

// For folds at which vectors do not win.
template <class Fold, class Result = typename Fold::Input>
constexpr ReduceKernel scalar_reduction() {
  using Lane = typename Fold::Lane;
  using Loops = FoldLoops<Fold, Lane>;
  return {.input = Element<typename Fold::Input>::kDType,
          .result = Element<Result>::kDType,
          .fields = Fold::kFields,
          .field_width = sizeof(Lane),
          .leaf_rows = Fold::kLeafRows,
          .folds_triples = false,
          .ai_core = {},
          .ai_cpu = {nullptr, Loops::across, Loops::merge, Fold::template emit<Lane>}};
}

template <class Fold, class Result = typename Fold::Input>
constexpr ReduceKernel reduction() {
  using V = Vec<typename Fold::Lane>;
  using Loops = FoldLoops<Fold, V>;
  ReduceKernel kernel = scalar_reduction<Fold, Result>();
  kernel.folds_triples = Loops::kFoldsTriples;
  kernel.ai_core = {Loops::along, Loops::across, Loops::merge, Fold::template emit<V>};
  return kernel;
}

inline constexpr size_t kLongRow = 64;

// Folds a row of kLongRow elements or more into `state` by a quicker way. It returns false, with
// `state` undefined, if that way does not serve this row.
using Shortcut = bool (*)(const std::byte* row, size_t length, const States& state);

// A kernel whose `along` tries the shortcut on each long row.
template <class Fold, Shortcut kShortcut, class Result = typename Fold::Input>
constexpr ReduceKernel reduction_with_shortcut() {
  ReduceKernel kernel = reduction<Fold, Result>();
  kernel.ai_core.along = [](const Tile& tile, const States& states) noexcept {
    constexpr FoldFunction kGeneral = reduction<Fold, Result>().ai_core.along;
    if (tile.columns < kLongRow) return kGeneral(tile, states);
    Tile row = tile;
    row.rows = 1;
    OPLANE_KEEP_ROLLED
    for (size_t i = 0; i < tile.rows;
         ++i, row.data += tile.row_bytes, row.position += tile.row_step) {
      const States state = states.advanced(i * sizeof(typename Fold::Lane));
      if (!kShortcut(row.data, row.columns, state)) kGeneral(row, state);
    }
  };
  return kernel;
}

// Copies one-field states out as they are.
template <size_t kWidth>
void emit_states(size_t n, const States& states, const Outcome& outcome) noexcept {
  std::memcpy(outcome.values, states.data, n * kWidth);
}

}  // namespace oplane::kernels
