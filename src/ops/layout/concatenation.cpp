#include "ops/layout/concatenation.h"

#include <algorithm>

#include "core/error.h"
#include "executor/walk.h"
#include "kernels/layout/copy.h"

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

// The sizes along `unknown_dim` are not compared.
void require_joinable(const View& first, const View& part, size_t dim, size_t unknown_dim) {
  bool fits = part.rank() == first.rank();
  for (size_t i = 0; fits && i < part.rank(); ++i) {
    fits = i == dim || i == unknown_dim || part.shape[i] == first.shape[i];
  }
  if (fits) return;
  fail(Status::kShapeMismatch,
       "'tensors' has shapes {} and {}; expected equal sizes except in dimension {}", first.shape,
       part.shape, dim);
}

// Joins inputs whose places in the output, or whose fit, are known only when the plan runs.
class Join final : public Routine {
 public:
  Join(size_t dim, Engine engine) : dim_(dim), engine_(engine) {}

  const char* name() const override { return "join"; }

  size_t start(Frame& frame) const override {
    for (const BoundView& part : frame.inputs) {
      require_joinable(*frame.inputs[0].view, *part.view, dim_, Late::kNone);
    }
    if (frame.outputs[0].view->late.dim == dim_) {
      frame.set_length(static_cast<size_t>(place_of(frame, frame.inputs.size())));
    }
    return frame.inputs.size();
  }

  void run(Frame& frame, size_t first, size_t last) const noexcept override {
    View to = *frame.outputs[0].view;
    int64_t place = place_of(frame, first);
    for (const BoundView& part : frame.inputs.subspan(first, last - first)) {
      to.shape = part.view->shape;
      const auto offset = static_cast<Address>(place * to.strides[dim_] * to.width());
      Walk(*part.view, to)
          .read(kernels::copy(width_of(to.dtype), engine_), address_of(part.data),
                address_of(frame.outputs[0].data) + offset, 0, static_cast<size_t>(to.size()));
      place += to.shape[dim_];
    }
  }

 private:
  int64_t place_of(const Frame& frame, size_t part) const {
    int64_t place = 0;
    for (size_t i = 0; i < part; ++i) place += frame.inputs[i].view->shape[dim_];
    return place;
  }

  size_t dim_;
  Engine engine_;
};

}  // namespace

int64_t widest_margin(PadMode mode, int64_t size) {
  if (mode == PadMode::kConstant || (mode == PadMode::kReplicate && size > 0)) return kMaxElements;
  return mode == PadMode::kReflect ? std::max<int64_t>(size - 1, 0) : size;
}

View concatenated(Builder& builder, List<View> parts, size_t dim) {
  DType dtype = parts.front().dtype;
  Late late;
  for (const View& part : parts) {
    dtype = promote_types(dtype, part.dtype);
    if (!late) late = part.late;
  }
  // Of the first part whose late size is the result's.
  Dims shape = std::ranges::find(parts, late, &View::late)->shape;
  int64_t length = 0;
  bool is_settled = late.dim != dim;
  for (const View& part : parts) {
    require_joinable(parts.front(), part, dim, late.dim);
    if (part.late && part.late.dim != late.dim) part.require_known_size(part.late.dim);
    is_settled &= part.late == late;
    length += part.shape[dim];
  }
  shape[dim] = length;

  if (!is_settled) {
    std::vector<View> inputs;
    for (const View& part : parts) inputs.push_back(builder.cast(part, dtype));
    const View result = late.dim == dim ? builder.late_temporary(dtype, shape, dim)
                                        : builder.temporary(dtype, shape, late);
    return builder.routine(std::make_unique<Join>(dim, builder.engine()),
                           {.inputs = inputs, .outputs = {result}});
  }
  const View result = builder.temporary(dtype, shape, late);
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

View repeated_along(Builder& b, const View& x, size_t dim, int64_t outer, int64_t inner) {
  Dims parts = {x.shape.product(0, dim), 1, x.shape[dim], 1, x.shape.product(dim + 1)};
  const View once = b.reshape(x, parts);
  parts[1] = outer;
  parts[3] = inner;
  check_shape(parts);
  Dims shape = x.shape;
  shape[dim] *= outer * inner;
  return b.reshape(once.expand(parts), shape);
}

}  // namespace oplane
