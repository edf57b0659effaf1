// Views of a part of a tensor.
#include "ops/layout/slices.h"

#include <algorithm>

#include "ops/layout/lowerings.h"

namespace oplane::ops {
namespace {

// A dimension that exists, which is more than Arguments::dim asks of rank 0.
size_t existing_dim(const Arguments& args, const char* name, const View& input) {
  if (input.rank() == 0) {
    fail(Status::kIndexOutOfRange, "'input' has rank 0; expected at least one dimension");
  }
  return args.dim(name, input.rank());
}

}  // namespace

View slice_of(const View& view, size_t dim, Bound start, Bound end, int64_t step) {
  if (step == 0) fail(Status::kInvalidArgument, "'step' is 0; expected any other integer");
  if (start.value_or(0) == 0 && !end && step == 1) return view;
  const int64_t size = view.shape[dim];
  const int64_t lowest = step > 0 ? 0 : -1;
  const int64_t highest = size + lowest;
  const auto resolve = [&](Bound bound, int64_t fallback) {
    return bound ? std::clamp(*bound < 0 ? *bound + size : *bound, lowest, highest) : fallback;
  };
  const int64_t first = resolve(start, step > 0 ? lowest : highest);
  const int64_t last = resolve(end, step > 0 ? highest : lowest);
  const int64_t distance = std::max<int64_t>(step > 0 ? last - first : first - last, 0);
  return view.narrow(dim, first, divide_up(distance, std::abs(step)), step);
}

View select_of(const View& view, size_t dim, int64_t index) {
  view.require_known_size(dim);
  return view.select(dim, wrap_position("index", index, view.shape[dim]));
}

Results slice(Builder& /*b*/, const Arguments& args) {
  const View input = args.input();
  const auto bound = [&](const char* name) {
    return args.has(name) ? args.integer(name) : Bound();
  };
  return {slice_of(input, existing_dim(args, "dim", input), bound("start"), bound("end"),
                   args.integer("step"))};
}

Results select(Builder& /*b*/, const Arguments& args) {
  const View input = args.input();
  return {select_of(input, existing_dim(args, "dim", input), args.integer("index"))};
}

Results narrow(Builder& /*b*/, const Arguments& args) {
  const View input = args.input();
  const size_t dim = existing_dim(args, "dim", input);
  input.require_known_size(dim);
  const int64_t size = input.shape[dim];
  const int64_t start = args.integer("start") == size ? size : args.position("start", size);
  return {input.narrow(dim, start, args.integer("length", 0, size - start))};
}

Results unfold(Builder& /*b*/, const Arguments& args) {
  const View input = args.input();
  const size_t dim = args.dim("dim", input.rank());
  const View line = raised_to(input, 1);
  line.require_known_size(dim);
  const View windows =
      line.unfold(dim, args.integer("size", 0, line.shape[dim]), args.integer("step", 1));
  return {input.rank() == 0 ? windows.select(0, 0) : windows};
}

View diagonal_of(const View& input, int64_t offset, size_t rows, size_t columns) {
  View view = slice_of(input, offset < 0 ? rows : columns, std::abs(offset), {}, 1);
  const int64_t length = std::min(view.shape[rows], view.shape[columns]);
  const int64_t stride = length > 1 ? view.strides[rows] + view.strides[columns] : 1;
  view = view.select(std::max(rows, columns), 0).move_dim(std::min(rows, columns), view.rank() - 2);
  view.shape.back() = length;
  view.strides.back() = stride;
  return view;
}

Results diagonal(Builder& /*b*/, const Arguments& args) {
  const View input = args.input();
  const size_t rows = existing_dim(args, "dim1", input);
  const size_t columns = existing_dim(args, "dim2", input);
  if (rows == columns) {
    fail(Status::kInvalidArgument, "'dim1' and 'dim2' are both {}; expected two dimensions", rows);
  }
  return {diagonal_of(input, args.integer("offset"), rows, columns)};
}

}  // namespace oplane::ops
