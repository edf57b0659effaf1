// Views that rearrange dimensions.
#include <algorithm>

#include "ops/layout/lowerings.h"

namespace oplane::ops {
namespace {

// The size that stands for "whatever fits" in reshape, and for "unchanged" in expand.
constexpr int64_t kOpen = -1;

// The same bytes as `dtype`. The last dimension takes up the difference in width.
View reinterpreted(const Builder& b, const View& input, DType dtype) {
  View view = input;
  view.dtype = dtype;
  const int64_t from = input.width();
  const int64_t to = view.width();
  if (from == to) return view;

  const size_t last = input.rank() - 1;
  const int64_t start = input.offset - b.buffer_of(input).extent.begin;
  bool fits = input.rank() > 0 && (input.strides[last] == 1 || input.shape[last] <= 1) &&
              input.shape[last] * from % to == 0 && start % to == 0;
  for (size_t dim = 0; fits && dim < last; ++dim) {
    fits = input.shape[dim] <= 1 || input.strides[dim] * from % to == 0 || input.empty();
    view.strides[dim] = input.strides[dim] * from / to;
  }
  if (!fits) {
    fail(Status::kShapeMismatch,
         "'input' has shape {} and strides {}; expected dense rows that start and end at whole "
         "elements of {}",
         input.shape, input.strides, dtype);
  }
  input.require_known_size(last);
  view.shape[last] = input.shape[last] * from / to;
  view.strides[last] = 1;
  check_shape(view.shape);
  return view;
}

}  // namespace

View reshaped(Builder& b, const View& input, const Dims& wanted, const char* name) {
  if (std::ranges::count(wanted, kOpen) > 1) {
    fail(Status::kInvalidArgument, "'{}' is {}; expected at most one -1", name, wanted);
  }
  Dims shape = wanted;
  const auto open = static_cast<size_t>(std::ranges::find(shape, kOpen) - shape.begin());
  const bool is_open = open < shape.size();
  if (is_open) shape[open] = 1;
  check_shape(shape);
  const int64_t known = shape.product();
  if (is_open ? known == 0 || input.size() % known != 0 : known != input.size()) {
    fail(Status::kShapeMismatch, "'{}' is {}; expected one that holds the {} elements of {}", name,
         wanted, input.size(), input.shape);
  }
  if (is_open) shape[open] = input.size() / known;
  const View result = b.reshape(input, shape);
  if (input.late && result.late.dim != open) input.require_known_size(input.late.dim);
  return result;
}

Results reshape(Builder& b, const Arguments& args) {
  return {reshaped(b, args.input(), args.ints("shape"))};
}

Results view(Builder& b, const Arguments& args) {
  constexpr const char* kHow = "shapeOrDtype";
  const View input = args.input();
  if (!args.text(kHow).empty()) return {reinterpreted(b, input, args.dtype(kHow))};
  const View result = reshaped(b, input, args.ints(kHow));
  if (result.buffer != input.buffer) {
    fail(Status::kShapeMismatch,
         "'input' has shape {} and strides {}, so shape {} needs a copy; use reshape", input.shape,
         input.strides, result.shape);
  }
  return {result};
}

Results flatten(Builder& b, const Arguments& args) {
  const View input = args.input();
  const size_t first = args.dim("startDim", input.rank());
  const size_t last = args.dim("endDim", input.rank());
  if (first > last) {
    fail(Status::kInvalidArgument, "'startDim' is {}; expected at most 'endDim', {}", first, last);
  }
  Dims shape = input.shape;
  for (size_t dim = first; dim <= last && !shape.empty(); ++dim) shape.erase(first);
  shape.insert(first, input.shape.product(first, last + 1));
  return {b.reshape(input, shape)};
}

Results permute(Builder& /*b*/, const Arguments& args) {
  const View input = args.input();
  const Dims order = args.dims("dims", input.rank());
  if (order.size() != input.rank()) {
    fail(Status::kInvalidArgument, "'dims' is {}; expected each of the {} dimensions once",
         args.ints("dims"), input.rank());
  }
  return {input.permute(order)};
}

Results transpose(Builder& /*b*/, const Arguments& args) {
  const View input = args.input();
  return {input.transpose(args.dim("dim0", input.rank()), args.dim("dim1", input.rank()))};
}

Results movedim(Builder& /*b*/, const Arguments& args) {
  const View input = args.input();
  const Dims from = args.dims("source", input.rank());
  const Dims to = args.dims("destination", input.rank());
  if (from.size() != to.size()) {
    fail(Status::kInvalidArgument, "'destination' has {} dimensions; expected the {} of 'source'",
         to.size(), from.size());
  }
  Dims order;
  for (int64_t unmoved = 0; order.size() < input.rank();) {
    const int64_t* moved = std::ranges::find(to, static_cast<int64_t>(order.size()));
    while (from.contains(unmoved)) ++unmoved;
    order.push_back(moved != to.end() ? from[static_cast<size_t>(moved - to.begin())] : unmoved++);
  }
  return {input.permute(order)};
}

Results squeeze(Builder& /*b*/, const Arguments& args) {
  View view = args.input();
  const Dims dims = args.has("dim") ? args.dims("dim", view.rank()) : Dims::ascending(view.rank());
  for (size_t dim = view.rank(); dim-- > 0;) {
    if (!dims.contains(static_cast<int64_t>(dim))) continue;
    view.require_known_size(dim);
    if (view.shape[dim] == 1) view = view.select(dim, 0);
  }
  return {view};
}

Results unsqueeze(Builder& /*b*/, const Arguments& args) {
  const View input = args.input();
  return {input.unsqueeze(args.dim("dim", input.rank() + 1))};
}

Results expand(Builder& /*b*/, const Arguments& args) {
  const View input = args.input();
  Dims shape = args.ints("shape");
  for (size_t back = 1; back <= std::min(input.rank(), shape.size()); ++back) {
    int64_t& size = shape[shape.size() - back];
    if (size != kOpen) input.require_known_size(input.rank() - back);
    if (size == kOpen) size = input.shape[input.rank() - back];
  }
  return {input.expand(shape)};
}

Results flip(Builder& /*b*/, const Arguments& args) {
  View view = args.input();
  for (const int64_t dim : args.dims("dims", view.rank())) {
    if (view.rank() > 0) view = view.flip(static_cast<size_t>(dim));
  }
  return {view};
}

Results as_strided(Builder& b, const Arguments& args) {
  const View input = args.input();
  const ByteRange storage = b.buffer_of(input).extent;
  const int64_t offset =
      args.has("offset") ? args.integer("offset") : (input.offset - storage.begin) / input.width();
  View view = View::strided(input.dtype, args.ints("shape"), args.ints("strides"), offset,
                            storage.end - storage.begin);
  view.buffer = input.buffer;
  view.offset += storage.begin;
  return {view};
}

}  // namespace oplane::ops
