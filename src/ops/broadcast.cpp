// Broadcasting, where a late dimension meets only size 1 or its own length.
#include <algorithm>

#include "core/error.h"
#include "ops/arguments.h"
#include "ops/builder.h"

namespace oplane {
namespace {

// Gives a length of its own, so that nothing that relies on the check can run before it.
class SameLength final : public Routine {
 public:
  SameLength(size_t first_dim, size_t second_dim)
      : first_dim_(first_dim), second_dim_(second_dim) {}

  size_t start(Frame& frame) const override {
    const Dims& first = frame.inputs[0].view->shape;
    const Dims& second = frame.inputs[1].view->shape;
    if (first[first_dim_] != second[second_dim_]) {
      fail(Status::kShapeMismatch,
           "shapes {} and {} differ in a size found while the plan ran; expected equal sizes",
           first, second);
    }
    return 1;
  }

  void run(Frame& frame, size_t /*first*/, size_t /*last*/) const noexcept override {
    frame.set_length(static_cast<size_t>(frame.inputs[0].view->shape[first_dim_]));
  }

 private:
  size_t first_dim_;
  size_t second_dim_;
};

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

void Builder::unify_lengths(std::vector<View>& values) {
  const View* first = nullptr;
  for (const View& value : values) {
    if (!value.late) continue;
    if (first == nullptr) first = &value;
    if (late_dim_from_end(value) != late_dim_from_end(*first)) {
      fail(Status::kShapeMismatch,
           "two dimensions have sizes known only when the plan runs; expected at most one");
    }
    const LengthId known = first->late.length;
    const LengthId other = value.late.length;
    if (known == other) continue;

    const int64_t capacity = std::min(capacity_of(*first), capacity_of(value));
    const View witness = late_temporary(DType::kBool, {capacity, 0});
    routine(std::make_unique<SameLength>(first->late.dim, value.late.dim),
            {.inputs = {*first, value}, .outputs = {witness}});
    for (View& view : values) {
      if (!view.late || (view.late.length != known && view.late.length != other)) continue;
      view.late.length = witness.late.length;
      view.shape[view.late.dim] = capacity;
    }
  }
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
