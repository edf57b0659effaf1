#include "ops/index/subscripts.h"

#include <algorithm>

#include "lowering/text.h"
#include "ops/index/lowerings.h"
#include "ops/layout/slices.h"

namespace oplane::ops {
namespace {

[[noreturn]] void refuse_index(std::string_view expression) {
  fail(Status::kInvalidArgument,
       "'index' is '{}'; expected integers, start:end:step, None and at most one ..., with commas "
       "between them",
       abridged(expression));
}

// Applies an integer or a slice to `dim`, and returns whether it was a slice.
bool apply_item(View& view, size_t dim, std::string_view item, std::string_view expression) {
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
    return false;
  }
  const Bound end = next();
  view = slice_of(view, dim, start, end, next().value_or(1));
  return true;
}

size_t dims_taken_by(const View& tensor) {
  return tensor.dtype == DType::kBool ? tensor.rank() : 1;
}

// The number of dimensions that "..." stands for.
size_t unmentioned_dims(const View& input, std::string_view expression,
                        std::span<const View> tensors) {
  size_t taken = 0;
  size_t ellipses = 0;
  for (std::string_view rest = expression; !rest.empty();) {
    const std::string_view item = take_until(rest, ',');
    if (item == "@" && !tensors.empty()) {
      taken += dims_taken_by(tensors.front());
      tensors = tensors.subspan(1);
    } else if (item == "@") {
      refuse_index(expression);
    } else if (item != "None") {
      ++(item == "..." ? ellipses : taken);
    }
  }
  if (ellipses > 1 || !tensors.empty()) refuse_index(expression);
  if (taken > input.rank()) {
    fail(Status::kIndexOutOfRange, "'index' takes {} dimensions; expected at most {} for shape {}",
         taken, input.rank(), input.shape);
  }
  return input.rank() - taken;
}

}  // namespace

Subscripts read_subscripts(const View& input, const Arguments& args) {
  const std::string_view expression = trim(args.text("index"));
  std::span<const View> tensors;
  if (args.has("tensors")) tensors = args.tensors("tensors");
  const size_t skipped = unmentioned_dims(input, expression, tensors);

  Subscripts subscripts = {input, {}};
  View& part = subscripts.part;
  size_t dim = 0;
  // Beside tensors, integers count as picks too. Only picks that stand together keep their place.
  size_t groups = 0;
  bool follows_pick = false;
  for (std::string_view rest = expression; !rest.empty();) {
    const std::string_view item = take_until(rest, ',');
    const size_t first_dim = dim;
    bool is_pick = false;
    if (item == "@") {
      View tensor = tensors[subscripts.picks.size()];
      if (dims_taken_by(tensor) == 0) {
        // A lone truth value picks from a new axis.
        tensor = tensor.unsqueeze(0);
        part = part.unsqueeze(dim);
      }
      subscripts.picks.push_back({tensor, dim, dim + input.rank() - part.rank()});
      dim += dims_taken_by(tensor);
      is_pick = true;
    } else if (item == "None") {
      part = part.unsqueeze(dim++);
    } else if (item == "...") {
      dim += skipped;
    } else {
      is_pick = !apply_item(part, dim, item, expression);
      dim += is_pick ? 0 : 1;
    }
    if (is_pick && !follows_pick) subscripts.place = groups++ == 0 ? first_dim : 0;
    follows_pick = is_pick;
  }
  return subscripts;
}

Results index_without_tensors(Builder& /*b*/, const Arguments& args) {
  if (args.has("tensors")) {
    fail(Status::kInvalidArgument,
         "indexing by tensors and arrays was left out of this module; build one that includes "
         "'index'");
  }
  return {read_subscripts(args.input(), args).part};
}

}  // namespace oplane::ops
