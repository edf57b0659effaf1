#pragma once

#include <cstdint>
#include <optional>

#include "core/dims.h"
#include "core/dtype.h"

namespace oplane {

using BufferId = uint32_t;
using LengthId = uint32_t;

// Marks the one dimension whose size is known only in phase 2. The shape holds its capacity.
struct Late {
  static constexpr size_t kNone = SIZE_MAX;

  size_t dim = kNone;
  LengthId length = 0;

  explicit operator bool() const { return dim != kNone; }
  bool operator==(const Late&) const = default;
};

struct ByteRange {
  int64_t begin = 0;
  int64_t end = 0;

  bool empty() const { return begin == end; }
  // The smallest range that covers both.
  ByteRange united(ByteRange other) const;
};

// How a tensor's elements lie in a buffer. Deriving one view from another moves no data.
struct View {
  DType dtype = DType::kFloat32;
  Dims shape;
  Dims strides;        // In elements; any sign.
  int64_t offset = 0;  // In bytes, so that it survives a change of dtype.
  BufferId buffer = 0;
  Late late;

  // Row-major. Checks the shape.
  static View dense(DType dtype, const Dims& shape, BufferId buffer = 0, Late late = {});
  // Checks the shape, and that the view stays within `capacity` bytes. `offset` counts elements.
  static View strided(DType dtype, const Dims& shape, const Dims& strides, int64_t offset,
                      int64_t capacity);

  size_t rank() const { return shape.size(); }
  int64_t size() const { return shape.product(); }
  bool empty() const { return size() == 0; }
  int64_t width() const { return static_cast<int64_t>(width_of(dtype)); }
  int64_t bytes() const { return size() * width(); }
  bool is_contiguous() const;
  // From the lowest byte touched to just past the highest.
  ByteRange span() const;
  // The view with each expanded dimension cut back to size 1.
  View unexpanded() const;
  // Its dimensions in the order that follows memory best, but for a late one, which comes first.
  Dims outermost_first() const;

  // Dimensions are already wrapped, and indices within bounds. What would have to know a late
  // size is refused.
  View permute(const Dims& order) const;
  View transpose(size_t a, size_t b) const;
  // Moves one dimension, keeping the order of the others.
  View move_dim(size_t from, size_t to) const;
  View narrow(size_t dim, int64_t start, int64_t count, int64_t step = 1) const;
  View select(size_t dim, int64_t index) const;
  View flip(size_t dim) const;
  View unsqueeze(size_t dim) const;
  View unfold(size_t dim, int64_t window, int64_t step) const;
  // Refuses a shape that this one does not broadcast to.
  View expand(const Dims& to) const;
  // To a shape of the same size; empty when that needs a copy.
  std::optional<View> reshape(const Dims& to) const;

  void require_known_size(size_t dim) const;

  bool operator==(const View&) const = default;
};

}  // namespace oplane
