#include "ops/layout/concatenation.h"

#include <algorithm>

#include "core/error.h"

namespace oplane {
namespace {

// Position p of a dimension of the result shows position p - before[dim] of the source. The mode
// says what lies beyond the source's ends.
struct Window {
  const Dims& before;
  PadMode mode;

  // Copies one block for each choice of the left, middle or right zone in each dimension.
  void copy(Builder& builder, const View& target, const View& source, size_t dim = 0) const {
    if (dim == target.rank()) return builder.copy_into(target, source);
    const int64_t size = source.shape[dim];
    const int64_t end = target.shape[dim] - before[dim];
    for (int64_t first = -before[dim]; first < end;) {
      const int64_t count = std::min(end, first < 0 ? 0 : first < size ? size : end) - first;
      copy(builder, target.narrow(dim, first + before[dim], count), zone(source, dim, first, count),
           dim + 1);
      first += count;
    }
  }

  View zone(const View& source, size_t dim, int64_t first, int64_t count) const {
    const int64_t size = source.shape[dim];
    if (first >= 0 && first < size) return source.narrow(dim, first, count);
    const int64_t edge = first < 0 ? 0 : size - 1;
    if (mode == PadMode::kReflect) return source.narrow(dim, 2 * edge - first, count, -1);
    if (mode == PadMode::kReplicate) return source.narrow(dim, edge, count, 0);
    return source.narrow(dim, first < 0 ? first + size : first - size, count);
  }
};

}  // namespace

int64_t widest_margin(PadMode mode, int64_t size) {
  if (mode == PadMode::kConstant || (mode == PadMode::kReplicate && size > 0)) return kMaxElements;
  return mode == PadMode::kReflect ? std::max<int64_t>(size - 1, 0) : size;
}

View concatenated(Builder& builder, List<View> parts, size_t dim) {
  DType dtype = parts.front().dtype;
  Dims shape = parts.front().shape;
  int64_t length = 0;
  for (const View& part : parts) {
    if (part.rank() == shape.size()) shape[dim] = part.shape[dim];
    if (part.shape != shape) {
      fail(Status::kShapeMismatch,
           "'tensors' has shapes {} and {}; expected equal sizes except in dimension {}",
           parts.front().shape, part.shape, dim);
    }
    dtype = promote_types(dtype, part.dtype);
    length += shape[dim];
  }
  shape[dim] = length;
  const View result = builder.temporary(dtype, shape);
  int64_t start = 0;
  for (const View& part : parts) {
    builder.copy_into(result.narrow(dim, start, part.shape[dim]), part);
    start += part.shape[dim];
  }
  return result;
}

View padded(Builder& builder, const View& input, const Dims& before, const Dims& after,
            PadMode mode, const Term& value) {
  // As in PyTorch, the other two modes can still show what is cropped from the opposite end.
  const bool crops_first = mode == PadMode::kConstant || mode == PadMode::kCircular;
  View source = input;
  Dims shape = input.shape;
  Dims lead = before;
  for (size_t dim = 0; dim < input.rank(); ++dim) {
    const int64_t size = shape[dim];
    const int64_t start = crops_first ? std::max<int64_t>(-before[dim], 0) : 0;
    const int64_t kept = crops_first ? size - start + std::min<int64_t>(after[dim], 0) : size;
    shape[dim] += before[dim] + after[dim];
    if (kept < 0 || shape[dim] < 0) {
      fail(Status::kInvalidArgument,
           "'pad' is {} and {} for dimension {}; expected it to crop at most the size, {}",
           before[dim], after[dim], dim, size);
    }
    if (std::max(before[dim], after[dim]) > widest_margin(mode, kept)) {
      fail(Status::kInvalidArgument,
           "'pad' is {} and {} for dimension {} of size {}; expected at most {} in this mode",
           before[dim], after[dim], dim, size, widest_margin(mode, kept));
    }
    source = source.narrow(dim, start, kept);
    lead[dim] += start;
  }

  const View result = builder.temporary(input.dtype, shape);
  if (mode != PadMode::kConstant) {
    Window{lead, mode}.copy(builder, result, source);
    return result;
  }
  const View filler = builder.cast(value, input.dtype);
  View inner = result;
  for (size_t dim = 0; dim < input.rank(); ++dim) {
    const int64_t end = lead[dim] + source.shape[dim];
    builder.copy_into(inner.narrow(dim, 0, lead[dim]), filler);
    builder.copy_into(inner.narrow(dim, end, shape[dim] - end), filler);
    inner = inner.narrow(dim, lead[dim], source.shape[dim]);
  }
  builder.copy_into(inner, source);
  return result;
}

View padded(Builder& builder, const View& input, size_t dim, int64_t before, int64_t after,
            PadMode mode) {
  Dims befores = Dims::filled(input.rank(), 0);
  Dims afters = befores;
  befores[dim] = before;
  afters[dim] = after;
  return padded(builder, input, befores, afters, mode);
}

View rolled(Builder& builder, const View& input, const Dims& shifts) {
  const View result = builder.temporary(input.dtype, input.shape);
  Window{shifts, PadMode::kCircular}.copy(builder, result, input);
  return result;
}

}  // namespace oplane
