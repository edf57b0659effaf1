// Broadcasting, where a late dimension meets only size 1 or another late one.
#include <algorithm>

#include "core/error.h"
#include "lowering/arguments.h"
#include "lowering/builder.h"
#include "lowering/late_broadcast.h"

namespace oplane {
namespace {

size_t late_dim_from_end(const View& view) { return view.rank() - view.late.dim; }

int64_t capacity_of(const View& view) { return view.shape[view.late.dim]; }

// With size 1 in place of a late one.
Dims fixed_shape_of(const View& view) {
  Dims shape = view.shape;
  if (view.late) shape[view.late.dim] = 1;
  return shape;
}

}  // namespace

std::string Builder::operand_shaped(const Dims& shape) const {
  if (arguments_ != nullptr) {
    for (const Term& term : arguments_->operands()) {
      if (term.view != nullptr && term.view->shape == shape) return format("'{}'", term.name);
    }
  }
  return "an operand";
}

View Builder::with_length(const View& value, LengthId length, int64_t capacity) {
  Dims shape = value.shape;
  shape[value.late.dim] = capacity;
  return temporary(value.dtype, shape, {value.late.dim, length});
}

View Builder::stretched_to(const View& target, const View& value) {
  if (!target.late || !value.late || target.late.length == value.late.length) return value;
  return routine(make_late_broadcast(/*finds_length=*/false, mover_route(platform_).engine),
                 {.inputs = {value},
                  .outputs = {with_length(value, target.late.length, capacity_of(target))}});
}

View Builder::with_fixed_length(const View& value, int64_t size) {
  Dims shape = value.shape;
  shape[value.late.dim] = size;
  return routine(make_late_broadcast(/*finds_length=*/false, mover_route(platform_).engine),
                 {.inputs = {value}, .outputs = {temporary(value.dtype, shape)}});
}

void Builder::unify_lengths(std::vector<View>& values) {
  std::vector<View> inputs;
  int64_t capacity = 0;
  bool differ = false;
  for (const View& value : values) {
    if (!value.late) continue;
    inputs.push_back(value);
    if (late_dim_from_end(value) != late_dim_from_end(inputs[0])) {
      fail(Status::kShapeMismatch,
           "two dimensions have sizes known only when the plan runs; expected at most one");
    }
    differ |= value.late.length != inputs[0].late.length;
    capacity = std::max(capacity, capacity_of(value));
  }
  if (!differ) return;

  const LengthId length = unset_lengths_.emplace_back(graph_.new_length());
  std::vector<View> outputs;
  for (View& value : values) {
    if (value.late) value = outputs.emplace_back(with_length(value, length, capacity));
  }
  routine(make_late_broadcast(/*finds_length=*/true, mover_route(platform_).engine),
          {.inputs = inputs, .outputs = outputs});
}

std::vector<View> Builder::broadcast(List<View> values) {
  std::vector<View> views(values.begin(), values.end());
  unify_lengths(views);

  Dims shape;
  const View* late_view = nullptr;
  for (const View& view : views) {
    if (view.late) late_view = &view;
    const Dims fixed = fixed_shape_of(view);
    if (!can_broadcast(shape, fixed)) {
      const View* earlier = views.data();
      while (can_broadcast(fixed_shape_of(*earlier), fixed)) ++earlier;
      fail(Status::kShapeMismatch,
           "{} has shape {} and {} {}, which do not broadcast; expected trailing sizes that are "
           "equal or 1",
           operand_shaped(earlier->shape), earlier->shape, operand_shaped(view.shape), view.shape);
    }
    shape = broadcast_shapes(shape, fixed);
  }

  Late late;
  if (late_view != nullptr) {
    late = {shape.size() - late_dim_from_end(*late_view), late_view->late.length};
    if (shape[late.dim] != 1) {
      fail(Status::kShapeMismatch,
           "size {} meets one that is known only when the plan runs; expected 1, or a tensor "
           "selected in the same plan",
           shape[late.dim]);
    }
    shape[late.dim] = capacity_of(*late_view);
  }
  for (View& view : views) {
    view = view.expand(shape);
    view.late = late;
  }
  return views;
}

}  // namespace oplane
