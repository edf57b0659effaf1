// Stable sorting and selection along the last dimension, for lowerings. Positions are uint32.
// Inputs have rank 1 or more, and their first or last dimension may be late.
#pragma once

#include "lowering/builder.h"

namespace oplane {

// The dtype in which kSortKey takes values of `dtype`, or else that of their keys.
DType key_source_of(DType dtype);

// Row-major uint32 or uint64, ordered as the real `values` are, with NaN above everything.
View sort_keys(Builder& builder, const View& values, bool descending = false);

// The positions that sort each row of `keys`.
View sorted_positions(Builder& builder, const View& keys);

struct Sorted {
  View values;
  View positions;
};
// Those positions, with the keys that they put in order.
Sorted sorted_keys(Builder& builder, const View& keys);

// Which elements of each row are wanted, by where a stable sort leaves them. By default, all.
struct Wanted {
  bool descending = false;
  // The first so many. A late row that turns out shorter is refused.
  std::optional<int64_t> count = {};
  // Those at a uint32 vector of ranks below the rows' length. A row that has a NaN gives its first
  // one for every rank, and an empty row is as for `take_from_rows`.
  const View* ranks = nullptr;
};

struct Chosen {
  View values;
  View indices;  // int64.
};
// From rows of any real dtype and layout, of which any dimension may be late.
Chosen choose(Builder& b, const View& values, const Wanted& wanted);
// Those at a uint32 vector of ranks, where NaN is simply the greatest value.
Chosen choose_by_rank(Builder& b, const View& values, const View& ranks);

// The elements of each row of `values` at that row of `positions`, or at its only row. An empty row
// gives elements with all bits set, which for floats is NaN.
View take_from_rows(Builder& builder, const View& values, const View& positions);

// The same for int64 `indices` of the caller's, which are checked. `name` is static.
View take_checked(Builder& builder, const View& values, const View& indices, const char* name);

// Refuses a `position` from the argument `name` that is not in a row of that length.
void check_position(const char* name, int64_t position, size_t length);

// All the elements as one row, whichever dimension is late.
View flattened(Builder& builder, const View& values);

// A row-major operand of a running routine. A late row is shorter than the distance between rows.
struct Rows {
  explicit Rows(const BoundView& operand);

  template <class T = std::byte>
  [[gnu::always_inline]] T* row(size_t index) const {
    return reinterpret_cast<T*>(data + index * pitch);
  }

  // For tasks that are each a piece of a row: their number, and `visit(row, start, count)` on some.
  size_t pieces(size_t longest) const { return count * divide_up(length, longest); }
  void for_pieces(size_t longest, size_t first, size_t last, const auto& visit) const {
    const size_t per_row = divide_up(length, longest);
    size_t index = first / per_row;
    for (size_t task = first, start = first % per_row * longest; task < last; ++task) {
      const size_t left = length - start;
      visit(index, start, left < longest ? left : longest);
      index += left <= longest ? 1 : 0;
      start = left <= longest ? 0 : start + longest;
    }
  }

  std::byte* data;
  size_t count;
  size_t length;
  size_t pitch = 0;  // In bytes.
};

}  // namespace oplane
