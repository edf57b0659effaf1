#include "ops/nn/operands.h"

namespace oplane::ops {

View widened(Builder& b, const View& x) {
  return x.late ? b.widen(x) : b.widen(x.unexpanded()).expand(x.shape);
}

View along_channels(View vector, size_t trailing) {
  while (trailing-- > 0) vector = vector.unsqueeze(vector.rank());
  return vector;
}

size_t spatial_rank(const Builder& b) {
  const std::string_view name = b.op().name;
  return static_cast<size_t>(name[name.size() - 2] - '0');
}

View batched_input(const Arguments& args, size_t spatial) {
  const View input = args.input();
  if (input.rank() == spatial + 2) return input;
  if (input.rank() == spatial + 1) return input.unsqueeze(0);
  fail(Status::kShapeMismatch, "'input' has shape {}; expected a rank of {}, or {} with a batch",
       input.shape, spatial + 1, spatial + 2);
}

View batched_like_input(const Arguments& args, const View& result) {
  return args.input().rank() < result.rank() ? result.select(0, 0) : result;
}

Dims per_dimension(const Arguments& args, const char* name, size_t spatial, int64_t lowest) {
  // So that a product of one and a size fits 64 bits.
  constexpr int64_t kHighest = 1 << 30;
  const Dims given = args.ints(name);
  if (given.size() != 1 && given.size() != spatial) {
    fail(Status::kInvalidArgument, "'{}' is {}; expected one value for all, or {}", name, given,
         spatial);
  }
  for (const int64_t value : given) {
    if (value >= lowest && value <= kHighest) continue;
    fail(Status::kInvalidArgument, "'{}' has {}; expected {} to {}", name, value, lowest, kHighest);
  }
  return given.size() == spatial ? given : Dims::filled(spatial, given[0]);
}

View as_volumes(Builder& b, View batch) {
  if (batch.shape.back() > 1 && batch.strides.back() != 1) batch = b.clone(batch);
  while (batch.rank() < 5) batch = batch.unsqueeze(2);
  return batch;
}

Dims windows_shape(const View& batch, int64_t channels, const kernels::Axes& axes) {
  Dims shape = {batch.shape[0], channels};
  for (size_t dim = 5 - batch.rank(); dim < axes.size(); ++dim) shape.push_back(axes[dim].windows);
  check_shape(shape);
  return shape;
}

ptrdiff_t byte_stride(const View& view, size_t dim) {
  return view.shape[dim] > 1 ? static_cast<ptrdiff_t>(view.strides[dim] * view.width()) : 0;
}

}  // namespace oplane::ops
