// Turns a fold that rounds into a ReduceKernel. It takes a few elements at a time in plain
// arithmetic, and joins those blocks with a merge that is dearer but loses nothing, so the error
// does not grow with the length. With V a Lane or a Vec of it, such a fold declares:
//
//   using Input, Lane;
//   static constexpr size_t kFields, kLeafRows;
//   static State<V> block(const std::byte* first, size_t stride, auto count);  // For `fold_rows`.
//   static State<V> merge(State<V>, State<V>);
//   static void emit<V>(size_t n, const States&, const Outcome&);
#pragma once

#include "kernels/reduce/loops.h"

namespace oplane::kernels {

// The count of a block that has all its rows. That of any other is a size_t, and at least 1.
using WholeBlock = std::integral_constant<size_t, kBlockRows>;

// Joins `row(first)` and the `count - 1` rows after it as a balanced tree.
template <size_t kMost = kBlockRows>
auto tree_of_rows(size_t count, const auto& row, const auto& join, size_t first = 0) {
  if constexpr (kMost == 1) {
    return row(first);
  } else {
    constexpr size_t kHalf = kMost / 2;
    const auto head = tree_of_rows<kHalf>(count, row, join, first);
    if (count <= kHalf) return head;
    return join(head, tree_of_rows<kHalf>(count - kHalf, row, join, first + kHalf));
  }
}

// The same where any order will do, so that a block which is not whole can take a small loop.
auto fold_rows(WholeBlock count, const auto& row, const auto& join) {
  return tree_of_rows(count, row, join);
}
auto fold_rows(size_t count, const auto& row, const auto& join) {
  auto total = row(0);
  OPLANE_KEEP_ROLLED
  for (size_t i = 1; i < count; ++i) total = join(total, row(i));
  return total;
}

template <class Fold, class V>
class BlockLoops {
  using Lane = typename Fold::Lane;
  using State = std::array<V, Fold::kFields>;
  using Loops = FoldLoops<Fold, V>;
  using Scalars = BlockLoops<Fold, Lane>;

  static constexpr size_t kLanes = simd::kLanesOf<V>;
  static constexpr size_t kWidth = sizeof(typename Fold::Input);
  static constexpr size_t kVectorStride = kLanes * kWidth;
  // Only the sum of float32 is so cheap that the loop around it shows.
  static constexpr size_t kVectors = kLanes == 4 ? 2 : 1;
  static constexpr size_t kTurn = kVectors * kLanes;

 public:
  static constexpr bool kFoldsTriples = kLanes == 4;

  [[gnu::flatten]] static void along(const Tile& rows, const States& out) noexcept {
    const Tile tile = rows;
    const States states = out;
    const size_t vectors = tile.columns < kShortestVectorRow ? 0 : tile.columns / kLanes;
    size_t first_row = 0;
    if constexpr (kFoldsTriples) {
      if (tile.columns == 3) first_row = fold_triples(tile, states);
    }
    OPLANE_KEEP_ROLLED
    for (size_t row = 0; vectors != 0 && row < tile.rows; ++row) {
      const auto total =
          Loops::merge_lanes(fold_vectors(tile.data + row * tile.row_bytes, vectors));
      FoldLoops<Fold, Lane>::store(states, row, total);
    }
    // What is left of each row is a column of the transposed tile.
    const Tile rest = {tile.data + first_row * tile.row_bytes + vectors * kVectorStride,
                       tile.columns - vectors * kLanes,
                       tile.rows - first_row,
                       kWidth,
                       0,
                       0,
                       vectors != 0};
    Scalars::fold_columns(rest, tile.row_bytes, states.advanced(first_row * sizeof(Lane)));
  }

  static void across(const Tile& tile, const States& states) noexcept {
    fold_columns(tile, kVectorStride, states);
    if constexpr (kLanes > 1) {
      Tile rest = tile;
      rest.columns %= kLanes;
      if (rest.columns == 0) return;
      const size_t done = tile.columns - rest.columns;
      rest.data += done * kWidth;
      Scalars::fold_columns(rest, kWidth, states.advanced(done * sizeof(Lane)));
    }
  }

  // As many columns as fill whole Vs, which lie `stride` bytes apart.
  [[gnu::noinline, gnu::flatten]] static void fold_columns(const Tile& rows, size_t stride,
                                                           const States& out) noexcept {
    const Tile tile = rows;
    const States states = out;
    OPLANE_KEEP_ROLLED
    for (size_t row = 0; row < tile.rows; row += kBlockRows) {
      const size_t count = std::min(kBlockRows, tile.rows - row);
      const bool resumes = tile.resumes || row != 0;
      const std::byte* data = tile.data + row * tile.row_bytes;
      size_t i = 0;
      if (resumes && count == kBlockRows) {
        OPLANE_KEEP_ROLLED
        for (; i + kTurn <= tile.columns; i += kTurn, data += kVectors * stride) {
          std::array<State, kVectors> totals;
          unrolled<kVectors>([&](size_t v) {
            totals[v] = with_block(Loops::load(states, i + v * kLanes), data + v * kVectorStride,
                                   tile.row_bytes);
          });
          unrolled<kVectors>([&](size_t v) { Loops::store(states, i + v * kLanes, totals[v]); });
        }
      }
      OPLANE_KEEP_ROLLED
      for (; i + kLanes <= tile.columns; i += kLanes, data += stride) {
        const State block = Fold::template block<V>(data, tile.row_bytes, count);
        Loops::store(states, i, resumes ? Fold::merge(Loops::load(states, i), block) : block);
      }
    }
  }

  // Adjacent vectors, at least one.
  static State fold_vectors(const std::byte* data, size_t vectors) {
    const std::byte* const end = data + vectors * kVectorStride;
    const size_t first = (vectors - 1) % kBlockRows + 1;
    State total = Fold::template block<V>(data, kVectorStride, first);
    OPLANE_KEEP_ROLLED
    for (data += first * kVectorStride; data != end; data += kBlockRows * kVectorStride) {
      total = with_block(total, data, kVectorStride);
    }
    return total;
  }

 private:
  static State with_block(const State& total, const std::byte* first, size_t stride) {
    return Fold::merge(total, Fold::template block<V>(first, stride, WholeBlock{}));
  }

  // Does rows of 3 eight at a time, and returns how many it did. Each lane folds three neighbours,
  // so the first and the last lane hold whole rows.
  static size_t fold_triples(const Tile& tile, const States& states) {
    constexpr size_t kRowBytes = 3 * kWidth;
    const std::byte* data = tile.data;
    size_t row = 0;
    OPLANE_KEEP_ROLLED
    for (; tile.rows - row >= 8; row += 8, data += 8 * kRowBytes) {
      const auto sum_at = [&](size_t i) {
        return Fold::template block<V>(data + i * kRowBytes, kWidth, 3)[0];
      };
      const V low = simd::shuffle<0, 3, 4, 7>(sum_at(0), sum_at(2));
      const V high = simd::shuffle<0, 3, 4, 7>(sum_at(4), sum_at(6));
      Loops::store(states, row, {low, V{}});
      Loops::store(states, row + 4, {high, V{}});
    }
    return row;
  }
};

template <class Fold, class Result = typename Fold::Input>
constexpr ReduceKernel block_reduction(uint8_t degree = 0) {
  using Lane = typename Fold::Lane;
  using V = Vec<Lane>;
  return {.input = Element<typename Fold::Input>::kDType,
          .result = Element<Result>::kDType,
          .fields = Fold::kFields,
          .field_width = sizeof(Lane),
          .leaf_rows = Fold::kLeafRows,
          .folds_triples = BlockLoops<Fold, V>::kFoldsTriples,
          .folds_blocks = true,
          .degree = degree,
          .ai_core = {BlockLoops<Fold, V>::along, BlockLoops<Fold, V>::across,
                      FoldLoops<Fold, V>::merge, Fold::template emit<V>},
          .ai_cpu = {nullptr, BlockLoops<Fold, Lane>::across, FoldLoops<Fold, Lane>::merge,
                     Fold::template emit<Lane>}};
}

}  // namespace oplane::kernels
