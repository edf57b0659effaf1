// Views of a part of a tensor.
#include <algorithm>
#include <optional>

#include "lowering/text.h"
#include "ops/layout/lowerings.h"

namespace oplane::ops {
namespace {

using Bound = std::optional<int64_t>;

// Python's start:end:step, which clamps its bounds.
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

// A dimension that exists, which is more than Arguments::dim asks of rank 0.
size_t existing_dim(const Arguments& args, const char* name, const View& input) {
  if (input.rank() == 0) {
    fail(Status::kIndexOutOfRange, "'input' has rank 0; expected at least one dimension");
  }
  return args.dim(name, input.rank());
}

[[noreturn]] void refuse_index(std::string_view expression) {
  fail(Status::kInvalidArgument,
       "'index' is '{}'; expected integers, start:end:step, None and at most one ..., with commas "
       "between them",
       abridged(expression));
}

// Applies an integer or a slice to `dim`, and returns how many dimensions it leaves there.
size_t apply_item(View& view, size_t dim, std::string_view item, std::string_view expression) {
  const auto colons = std::ranges::count(item, ':');
  const auto next = [&] {
    const std::string_view text = take_until(item, ':');
    const Bound bound = parse_integer(text);
    if (!bound && (colons == 0 || !text.empty())) refuse_index(expression);
    return bound;
  };
  if (colons > 2) refuse_index(expression);
  const Bound start = next();
  if (colons == 0) {
    view = select_of(view, dim, *start);
    return 0;
  }
  const Bound end = next();
  view = slice_of(view, dim, start, end, next().value_or(1));
  return 1;
}

}  // namespace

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
  const View line = input.rank() == 0 ? input.unsqueeze(0) : input;
  line.require_known_size(dim);
  const View windows =
      line.unfold(dim, args.integer("size", 0, line.shape[dim]), args.integer("step", 1));
  return {input.rank() == 0 ? windows.select(0, 0) : windows};
}

Results diagonal(Builder& /*b*/, const Arguments& args) {
  const View input = args.input();
  const size_t rows = existing_dim(args, "dim1", input);
  const size_t columns = existing_dim(args, "dim2", input);
  if (rows == columns) {
    fail(Status::kInvalidArgument, "'dim1' and 'dim2' are both {}; expected two dimensions", rows);
  }
  const int64_t offset = args.integer("offset");
  View view = slice_of(input, offset < 0 ? rows : columns, std::abs(offset), {}, 1);
  const int64_t length = std::min(view.shape[rows], view.shape[columns]);
  const int64_t stride = length > 1 ? view.strides[rows] + view.strides[columns] : 1;
  view = view.select(std::max(rows, columns), 0).move_dim(std::min(rows, columns), view.rank() - 2);
  view.shape.back() = length;
  view.strides.back() = stride;
  return {view};
}

Results index(Builder& /*b*/, const Arguments& args) {
  View view = args.input();
  const std::string_view expression = trim(args.text("index"));

  size_t indexed = 0;
  size_t ellipses = 0;
  for (std::string_view rest = expression; !rest.empty();) {
    const std::string_view item = take_until(rest, ',');
    if (item != "None") ++(item == "..." ? ellipses : indexed);
  }
  if (ellipses > 1) refuse_index(expression);
  if (indexed > view.rank()) {
    fail(Status::kIndexOutOfRange, "'index' is '{}'; expected at most {} indices for shape {}",
         abridged(expression), view.rank(), view.shape);
  }

  const size_t skipped = view.rank() - indexed;
  size_t dim = 0;
  for (std::string_view rest = expression; !rest.empty();) {
    const std::string_view item = take_until(rest, ',');
    if (item == "None") {
      view = view.unsqueeze(dim++);
    } else {
      dim += item == "..." ? skipped : apply_item(view, dim, item, expression);
    }
  }
  return {view};
}

}  // namespace oplane::ops
